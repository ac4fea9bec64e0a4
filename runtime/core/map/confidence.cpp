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
// About ten clear keyframes. More say nothing of whether the camera has just left the path.
constexpr float kLongStreak = 60;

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
  // Look-alikes often reach middling odds and short streaks, and hardly ever more: hence squares.
  const float odds = std::max(scorer_log_odds(candidate), 0.0f),
              behind = std::min(streak, kLongStreak);
  return {1, odds * odds / 10, behind * behind / 100, alone,
          alone * logarithm(1 + candidate.evidence)};
}

double loop_probability(const LoopTerms& terms) {
  double sum = 0;
  for (int i = 0; i < kLoopTerms; ++i) sum += kWeights[i] * terms[i];
  return 1 / (1 + exponential(-std::clamp(sum, -20.0, 20.0)));
}

}  // namespace placeprint
