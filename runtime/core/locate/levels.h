// An image pyramid of some part of a frame, in which each level is half the size of the last.
#pragma once

#include "locate/placement.h"
#include "verify/pass.h"

namespace placeprint {

// Its methods return false when they were stopped, or if the picture is too small to be of use.
class Levels {
 public:
  static constexpr int kMost = 5;

  // Builds it on an existing picture, which must outlive its use.
  bool build(const Kernels& kernels, const Plane& picture, const Warp& picture_to_frame,
             const Stop& stop);
  // Builds it on the part of the frame around a place, shrunk to at most `side` pixels.
  bool build_around(const Kernels& kernels, const Crop& whole, const Placement& place, int side,
                    const Stop& stop);

  Box box() const { return Box::of(planes[0].width, planes[0].height); }
  // From the picture's pixels to a level's.
  static Warp to_level(int level) { return Warp::resizing(1 << level, 1 << level, 1, 1); }

  Plane planes[kMost];
  int count = 0;
  Warp to_frame{}, from_frame{};

 private:
  Workspace work_;
  Scratch memory_;
};

}  // namespace placeprint
