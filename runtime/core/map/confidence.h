// How likely a candidate keyframe is to be a true loop.
//
// The scorer knows places that differ as a town's do. A site such as a floor of offices repeats
// itself, and on a first walk every match is a false one. So a logistic regression corrects the
// scorer, by the walk so far and by whether the candidate had rivals (docs/maps.md).
#pragma once

#include <array>

#include "verify/candidate.h"

namespace placeprint {

constexpr int kLoopTerms = 5;
using LoopTerms = std::array<float, kLoopTerms>;

float scorer_log_odds(const Candidate& candidate);
// The regression's inputs. `streak` is the strength of the streak that the candidate would extend.
LoopTerms loop_terms(const Candidate& candidate, float streak);
double loop_probability(const LoopTerms& terms);

}  // namespace placeprint
