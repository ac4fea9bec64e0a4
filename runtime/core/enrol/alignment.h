// Whether two photos of a place show the same view, so that one can be mapped into the other.
//
// A fit uses the keypoints of one stored photo. If three photos of the same view were stored
// separately, each would get a third of the place's keypoints, and a fit could use only that third.
#pragma once

#include <optional>

#include "data/workspace.h"

namespace placeprint {

// After `match_place`: the map from the workspace's picture into the fitted photo, if the picture
// covers much of that photo, and the inliers are spread widely enough to pin it down.
std::optional<Warp> same_view(const Workspace& work, const Stored& place, const Fit& fit);

}  // namespace placeprint
