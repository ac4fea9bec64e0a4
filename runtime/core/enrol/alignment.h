// Whether two photos of a place show the same view, so that one can be mapped into the other.
//
// A homography holds only within one photo. Three like photos, kept apart, would each keep a third
// of the place's keypoints, and a frame could agree with only one of the thirds.
#pragma once

#include <optional>

#include "data/workspace.h"

namespace placeprint {

// After `match_place`: the map from the workspace's picture into the fitted photo, if the picture
// covers much of that photo, and the inliers are spread widely enough to pin it down.
std::optional<Warp> same_view(const Workspace& work, const Stored& place, const Fit& fit);

}  // namespace placeprint
