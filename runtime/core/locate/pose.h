// Where a flat place lies before a camera.
#pragma once

#include <cmath>

#include "base/warp.h"
#include "data/parts.h"

namespace placeprint {

// As in pp_options.
struct Camera {
  double focal_x = 0, focal_y = 0, centre_x = 0, centre_y = 0;

  bool valid() const {
    return focal_x >= 0 && focal_y >= 0 && std::isfinite(focal_x + focal_y + centre_x + centre_y);
  }
  // With what was left out filled in.
  Camera for_frame(int width, int height) const;
};

// The pose whose projection of `points`, given in metres, best agrees with a homography. `error` is
// the homography's error at those points, in pixels, and `firm` says that it was fitted to many
// blobs. False if the pose is uncertain.
bool pose_from(const Warp& metres_to_frame, Span<pp_point> points, double error, bool firm,
               const Camera& camera, pp_pose& pose);

}  // namespace placeprint
