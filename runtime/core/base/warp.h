// Homographies ("maps") from a stored photo to a frame, fitted to matches by least squares.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "placeprint.h"

namespace placeprint {

// Matches between a frame and one place, as columns padded to a whole number of vectors.
struct Matches {
  std::vector<float> from_x, from_y, to_x, to_y, zoom, turn_cos, turn_sin, photo, weight;
  std::vector<int32_t> query, keypoint;
  int count = 0;

  void resize(int matches) {
    count = matches;
    for (auto* own : {&from_x, &from_y, &to_x, &to_y, &zoom, &turn_cos, &turn_sin, &photo, &weight})
      own->assign((count + 7) / 8 * 8, 0.0f);
    query.resize(count), keypoint.resize(count);
  }
};

// The Jacobian of a map at one point.
struct Slope {
  float xx, xy, yx, yy;

  float zoom() const { return std::sqrt(std::fabs(xx * yy - xy * yx)); }
};

// (x, y) goes to (h0 x + h1 y + h2, h3 x + h4 y + h5) / (h6 x + h7 y + h8).
struct Warp {
  float h[9];

  float depth(float x, float y) const { return h[6] * x + h[7] * y + h[8]; }
  pp_point apply(float x, float y) const {
    return {(h[0] * x + h[1] * y + h[2]) / depth(x, y), (h[3] * x + h[4] * y + h[5]) / depth(x, y)};
  }
  Slope slope(float x, float y) const {
    const pp_point at = apply(x, y);
    const float unit = 1 / depth(x, y);
    return {(h[0] - at.x * h[6]) * unit, (h[1] - at.x * h[7]) * unit, (h[3] - at.y * h[6]) * unit,
            (h[4] - at.y * h[7]) * unit};
  }
  float volume() const;  // the determinant
  bool mirrors() const { return volume() < 0; }
  Warp inverse() const;
  // The same map, scaled so that its homogeneous coordinate (`depth`) is 1 at a point.
  Warp with_unit_depth(pp_point at) const;
  // `first`, and then this.
  Warp operator*(const Warp& first) const;

  // x * zoom_x + shift_x, and likewise for y.
  static Warp plain(float zoom_x, float shift_x, float zoom_y, float shift_y) {
    return {{zoom_x, 0, shift_x, 0, zoom_y, shift_y, 0, 0, 1}};
  }
  // Between the pixels of two sizes of one picture.
  static Warp resizing(int from_width, int from_height, int to_width, int to_height);
};

// Fits an affine map, or with `perspective` a homography, to the chosen matches. Their own scales
// and angles count too, so a few matches, or some along one line, still give a sensible map.
// Returns false, leaving `warp` alone, if no camera would see the photo that way.
bool fit_warp(const Matches& matches, const std::vector<int32_t>& chosen, bool perspective,
              Warp& warp);

}  // namespace placeprint
