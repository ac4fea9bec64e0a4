// Maps from a stored photo to a frame, fitted to matches by least squares.
#pragma once

#include <vector>

#include "workspace.h"

namespace placeprint {

// (x, y) goes to (h0 x + h1 y + h2, h3 x + h4 y + h5) / (h6 x + h7 y + h8).
struct Warp {
  float h[9];

  float depth(float x, float y) const { return h[6] * x + h[7] * y + h[8]; }
  void apply(float x, float y, float* out) const {
    out[0] = (h[0] * x + h[1] * y + h[2]) / depth(x, y);
    out[1] = (h[3] * x + h[4] * y + h[5]) / depth(x, y);
  }
};

// Fits an affine map, or with `perspective` a homography, to the chosen matches. Their own scales
// and angles count too, so a few matches, or some along one line, still give a sensible map.
// Returns false, leaving `warp` alone, if no camera would see the photo that way.
bool fit_warp(const Matches& matches, const std::vector<int32_t>& chosen, bool perspective,
              Warp& warp);

}  // namespace placeprint
