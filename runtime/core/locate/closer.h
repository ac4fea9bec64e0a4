// A closer look at a named place, for a better map than the pass that named it gave.
//
// A plain painting on a busy wall may be named by a handful of inliers, since most keypoints go to
// the wall. Here the place alone is drawn as its photo shows it, so all keypoints go to it.
#pragma once

#include "locate/levels.h"

namespace placeprint {

// Moves the place to where more than `inliers` matches put it. False if it stays as it is. `work`
// is overwritten.
bool look_closer(const Model& model, const Kernels& kernels, const Levels& levels, size_t inliers,
                 Workspace& work, Placement& place, const Stop& stop);

}  // namespace placeprint
