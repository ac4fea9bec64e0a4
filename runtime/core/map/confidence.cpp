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

}  // namespace

float scorer_log_odds(const Candidate& candidate) {
  const double p = std::clamp(candidate.probability, kLeast, 1 - kLeast);
  return logarithm(p / (1 - p));
}

LoopTerms loop_terms(const Candidate& candidate, float streak) {
  // With hardly a rival to compare it with, a look-alike shows only by how little of it matches.
  const float alone = std::isnan(candidate.measurements[measured::rival_field]);
  return {1, scorer_log_odds(candidate), alone, alone * logarithm(1 + candidate.evidence),
          streak / 10};
}

double loop_probability(const LoopTerms& terms) {
  double sum = 0;
  for (int i = 0; i < kLoopTerms; ++i) sum += kWeights[i] * terms[i];
  return 1 / (1 + exponential(-std::clamp(sum, -20.0, 20.0)));
}

}  // namespace placeprint
