#include "map/confidence.h"

#include <algorithm>
#include <cmath>

#include "base/tables.h"

namespace placeprint {
namespace {

constexpr LoopTerms kWeights = {
#include "map/confidence.inc"
};
constexpr double kLeast = 1e-4;  // of a probability: the scorer's odds mean little beyond it

float logarithm(double value) {
  return static_cast<float>(log_steps(static_cast<float>(value)) * kLn2 / 64);
}

float log_odds(double probability) {
  const double p = std::clamp(probability, kLeast, 1 - kLeast);
  return logarithm(p / (1 - p));
}

}  // namespace

LoopTerms loop_terms(const Model& model, const std::vector<Candidate>& all, const Candidate& own) {
  double neighbour = 0;
  for (const Candidate& other : all)
    if (&other != &own && model.links.same_scene(own.place, other.place))
      neighbour = std::max(neighbour, other.probability);
  // Until a keyframe has met a stranger, its mirror image stands in for them.
  const float mirrored = std::fmax(model.strangers[own.place].mirrored, 0.0f);
  const float usual = std::isnan(model.usual_stranger) ? mirrored : model.usual_stranger;
  const auto over = [&](float chance) { return logarithm(0.1 + own.evidence / (1 + chance)); };
  return {1, log_odds(own.probability), std::max(log_odds(neighbour), 0.0f), over(usual),
          over(mirrored)};
}

double loop_probability(const LoopTerms& terms) {
  double sum = 0;
  for (int i = 0; i < kLoopTerms; ++i) sum += kWeights[i] * terms[i];
  return 1 / (1 + exponential(-std::clamp(sum, -20.0, 20.0)));
}

}  // namespace placeprint
