// From the verdicts on the shortlisted places to one place, or none and why.
#pragma once

#include <vector>

#include "engine/agreement.h"
#include "engine/shortlist.h"
#include "model/settings.h"

namespace placeprint {

// A run of a list that the session keeps for the whole frame.
struct Run {
  size_t first = 0, count = 0;
};

// How well one place explains the frame. Positions are in the frame's pixels.
struct Verdict {
  int place = 0;
  float matched = 0;  // the worth of the inliers, scaled so that the place's bar is the threshold
  float unguarded = matched;  // the same before that scaling
  float score = 0;            // what the probes and its look-alikes make of that
  float backing = 1;          // by the whole frame's signature, against other places in view
  Agreement agreement{};
  int photo = 0;
  bool mirrored = false;
  bool outshone = false;  // by a place that agrees better in the same part of the frame
  Warp warp{};
  pp_point centre{}, spread{};  // the inliers' mean and standard deviation
  pp_point outline[4] = {};
  Run inliers{}, probes{};

  float unguarding() const { return backing * (matched > 0 ? unguarded / matched : 1); }
  float evidence() const { return matched * agreement.trust(); }
};

struct Decision {
  pp_reason reason = PP_UNKNOWN;
  double confidence = 0;
  bool clear = false;    // no rival comes near, and no close runner-up is unverified
  bool central = false;  // the place covers the frame's middle, so none is more central
};

// How much a verdict hints at its place. Chance seldom gives more than 1.
inline float hint_of(const Verdict& verdict, const Settings& settings) {
  return verdict.matched / static_cast<float>(settings.threshold) + 2 * verdict.agreement.overall;
}

// Whether two places lie in different parts of the frame, rather than claim the same one.
bool side_by_side(const Verdict& a, const Verdict& b);

// Puts one or more verdicts in order, best first. Their order before makes no difference.
Decision decide(std::vector<Verdict>& verdicts, Span<Probe> probes, const Shortlist& shortlist,
                pp_point middle, const Settings& settings, double min_confidence);

}  // namespace placeprint
