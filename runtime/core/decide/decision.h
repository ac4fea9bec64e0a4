// Chooses one of a frame's candidates by the scorer's probability, or gives the reason for none.
#pragma once

#include <vector>

#include "format/model.h"
#include "verify/candidate.h"

namespace placeprint {

// A place whose synthetic views score under this many times the threshold, a probability of 0.98,
// is reported as weak.
constexpr double kWeakScore = 2.5;

struct Decision {
  pp_reason reason = PP_UNKNOWN;
  double confidence = 0;
  bool central = false;  // the place covers the frame's middle, so none is more central
};

// Whether two places lie in different parts of the frame, rather than claim the same one.
bool side_by_side(const Candidate& a, const Candidate& b);

// Measures each candidate against the others, and sets its probability and its score.
void score_candidates(const Model& model, std::vector<Candidate>& candidates);

// The probability that a candidate's score stands for.
double probability_of(const Model& model, float score);

// The places that a frame was taken for: the one that was named, or those that left it ambiguous.
std::vector<int32_t> taken_for(const Model& model, const std::vector<Candidate>& candidates,
                               pp_reason reason);

// Puts one or more scored candidates in order, best first. Their order before makes no difference.
Decision decide(const Model& model, std::vector<Candidate>& candidates, pp_point middle,
                double min_confidence);

}  // namespace placeprint
