// The scorer: boosted trees that turn a candidate's measurements into the odds that it is right.
#pragma once

#include <memory>

#include "format/forest.h"
#include "format/measurements.h"

namespace placeprint {

// The trees take measurements in whole thousandths, and give the log-odds in whole 256ths, so that
// every processor and onnxruntime get the same sum.
constexpr float kMeasurementSteps = 1000, kLogOddsSteps = 256;

class Scorer {
 public:
  // Null, or what is wrong. The ONNX model's doc string names the measurements that it takes.
  const char* open(Span<uint8_t> packed);
  // The engine's own, for a model that carries none, and its packed form.
  static std::shared_ptr<const Scorer> standard();
  static Span<uint8_t> standard_bytes();

  float log_odds(const Measurements& measurements) const;

 private:
  Forest forest_;
  std::vector<int> inputs_;  // each a measured::Name, or kCount for one that this engine lacks
};

}  // namespace placeprint
