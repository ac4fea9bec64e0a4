// The boosted trees: the model's ONNX ensemble, checked and walked.
#pragma once

#include <vector>

#include "model/parts.h"
#include "stop.h"

namespace placeprint {

class Forest {
 public:
  // Null, or what is wrong. Only one TreeEnsembleRegressor passes, since whoever is handed `onnx`
  // would run any other graph too, such as one that loops for ever or reads a file.
  const char* open(Span<uint8_t> packed, int features, int places);

  // Chin and Suter's equation 13, added to `votes`. Weights are whole numbers, so the order of the
  // sum is free.
  bool vote(const float* profiles, float* votes, const Stop& stop) const;

  const std::vector<uint8_t>& onnx() const { return onnx_; }

 private:
  struct Node {
    int32_t feature;  // or -1 for a leaf
    float threshold;
    int32_t next[2];  // the nodes for at most it and for over it; or a leaf's run of votes
  };
  struct Vote {
    int32_t place;
    float weight;
  };

  std::vector<uint8_t> onnx_;
  std::vector<int32_t> roots_;
  std::vector<Node> nodes_;
  std::vector<Vote> votes_;
};

}  // namespace placeprint
