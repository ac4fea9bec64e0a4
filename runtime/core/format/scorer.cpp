#include "format/scorer.h"

#include <algorithm>
#include <cstdlib>

namespace placeprint {
namespace {

constexpr size_t kMostInputs = 256;

constexpr uint8_t kStandard[] = {
#include "format/scorer.inc"
};

}  // namespace

const char* Scorer::open(Span<uint8_t> packed) {
  if (const char* cause = forest_.open(packed, 1)) return cause;
  for (std::string_view rest = forest_.doc(); !rest.empty() && inputs_.size() < kMostInputs;) {
    const std::string_view name = rest.substr(0, rest.find(' '));
    int input = 0;
    while (input < measured::kCount && name != measured::kMeanings[input].name) ++input;
    inputs_.push_back(input);
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return forest_.features() <= static_cast<int>(inputs_.size())
             ? nullptr
             : "the scorer takes a measurement that it does not name";
}

Span<uint8_t> Scorer::standard_bytes() { return {kStandard, sizeof kStandard}; }

std::shared_ptr<const Scorer> Scorer::standard() {
  static const std::shared_ptr<const Scorer> shared = [] {
    const auto scorer = std::make_shared<Scorer>();
    if (scorer->open(standard_bytes()) != nullptr) std::abort();  // the build itself is broken
    return scorer;
  }();
  return shared;
}

float Scorer::log_odds(const Measurements& measurements) const {
  float steps[kMostInputs], sum = 0;
  for (size_t i = 0; i < inputs_.size(); ++i)
    steps[i] = inputs_[i] < measured::kCount
                   ? std::floor(measurements[inputs_[i]] * kMeasurementSteps)
                   : NAN;
  forest_.vote(steps, &sum, {});
  return sum / kLogOddsSteps;
}

}  // namespace placeprint
