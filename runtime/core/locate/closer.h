// A closer look at a named place, for a better map than the pass that named it gave.
//
// A plain painting on a busy wall may be named with a handful of inliers, since most keypoints lie
// on the wall. Here only the place's part of the frame is warped to look like its photo, and
// keypoints are detected again in that.
#pragma once

#include "locate/levels.h"

namespace placeprint {

// Replaces the place's map if the new fit has more than `inliers` inliers, and returns whether it
// did. `work` is overwritten.
bool look_closer(const Model& model, const Kernels& kernels, const Levels& levels, size_t inliers,
                 Workspace& work, Placement& place, const Stop& stop);

}  // namespace placeprint
