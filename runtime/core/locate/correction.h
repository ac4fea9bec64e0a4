// The small homography that takes points to where they were found, though some were found wrongly.
#pragma once

#include <vector>

#include "base/warp.h"

namespace placeprint {

struct Tie {
  pp_point from, to;
  float xx, xy, yy;  // the inverse of the covariance of `to`

  // The squared error under a map, in standard deviations.
  float error(const Warp& warp) const;
  bool agrees(const Warp& warp) const { return error(warp) < 6; }
};

// `give` is how far the ties' outer parts are expected to move against their middle, as a share of
// their spread: it keeps a few ties, or some along one line, from bending the map. `slack` is how
// many times their own error the ties are off at first.
Warp correction_for(const std::vector<Tie>& ties, float give, float slack);

// So much of the way from no change to a correction, which has a depth near 1 at `middle`.
Warp part_of(const Warp& correction, pp_point middle, float share);

}  // namespace placeprint
