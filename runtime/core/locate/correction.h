// A robust fit of a small correcting homography to point correspondences ("ties").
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

// `give` sets the regularization: the expected deformation, as a share of the ties' spread. It
// keeps a few ties, or collinear ones, from bending the map. `slack` is the ties' initial error, in
// standard deviations.
Warp correction_for(const std::vector<Tie>& ties, float give, float slack);

// Interpolates between the identity and a correction, whose depth must be near 1 at `middle`.
Warp part_of(const Warp& correction, pp_point middle, float share);

}  // namespace placeprint
