// How likely a candidate keyframe is to be a true loop.
//
// The scorer knows places that differ as a town's do. A site such as a floor of offices repeats
// itself, and on a first walk every match is a false one. So a logistic regression corrects the
// scorer by how much of the evidence this site gives to any frame (docs/maps.md).
#pragma once

#include <array>

#include "format/model.h"
#include "verify/candidate.h"

namespace placeprint {

constexpr int kLoopTerms = 5;
using LoopTerms = std::array<float, kLoopTerms>;

// The regression's inputs, for one of a frame's candidates.
LoopTerms loop_terms(const Model& model, const std::vector<Candidate>& all, const Candidate& own);
double loop_probability(const LoopTerms& terms);

}  // namespace placeprint
