// What the probes of a pose say for it and against it. Inliers alone cannot tell a place from a
// stranger that shares a part with it. docs/method.md gives the levels that true matches and
// strangers reach.
#pragma once

#include <algorithm>

#include "engine/probes.h"

namespace placeprint {

// From 0 at `from` to 1 at `to`, which may lie either way round.
inline float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0f, 1.0f);
}

// Of a pose's inliers, weighted by their worth.
struct Inliers {
  float likeness;    // from 0 to 2: above 1.4, they are as good as the same pixels
  float off_centre;  // of their mean, in the photo
  float count;
};
Inliers inliers_of(const Workspace& work, const Stored& place, const Fit& fit);

struct Agreement {
  float overall = 0;     // with 0 for chance
  float bonus = 0;       // for agreeing better than any look-alike does
  float overlaid = 0;    // that the inliers are only something laid over both pictures
  float misprinted = 0;  // that this is another of a series
  bool printed = false;  // print has a say, and that needs the finest octave

  // A factor on the inliers' evidence.
  float trust() const { return (1 + bonus) * (1 - 0.98f * std::max(overlaid, misprinted)); }
};

Agreement agreement_of(Span<Probe> probes, const Inliers& inliers);

// Whether, of two look-alikes, the frame shows the first wherever they differ. Probes of the two
// that lie within `reach` of each other see the same thing.
bool told_apart(Span<Probe> right, Span<Probe> wrong, float reach);

}  // namespace placeprint
