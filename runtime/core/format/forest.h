// Boosted trees in ONNX, checked and walked: those of the shortlist, and the scorer's.
#pragma once

#include <string>
#include <vector>

#include "base/stop.h"
#include "data/parts.h"

namespace placeprint {

class Forest {
 public:
  // Null, or what is wrong. It accepts only a graph of one TreeEnsembleRegressor, because `onnx` is
  // handed to onnxruntime, which would also run a graph that loops for ever or reads a file.
  const char* open(Span<uint8_t> packed, int targets);

  // Chin and Suter's equation 13, added to `votes`. Weights are whole numbers, so the sum does not
  // depend on its order.
  bool vote(const float* values, float* votes, const Stop& stop) const;

  const std::vector<uint8_t>& onnx() const { return onnx_; }
  const std::string& doc() const { return doc_; }
  // How many values `vote` reads.
  int features() const { return features_; }

 private:
  struct Split {
    int32_t feature;
    float threshold;
    bool missing_over;  // the side that NaN takes
    int32_t next[2];    // for <= and > the threshold: a split's index, or a leaf's index inverted
  };
  struct Vote {
    int32_t place;
    float weight;
  };

  std::vector<uint8_t> onnx_;
  std::string doc_;
  int features_ = 0;
  std::vector<int32_t> roots_;
  std::vector<Split> splits_;
  std::vector<int32_t> first_votes_;  // of each leaf, and then their count
  std::vector<Vote> votes_;
};

}  // namespace placeprint
