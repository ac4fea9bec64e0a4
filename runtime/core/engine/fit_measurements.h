// The measurements that a fit gives at no further cost: of its matches, its pose and its place.
#pragma once

#include "engine/candidate.h"
#include "engine/look.h"

namespace placeprint {

// Of the look's last fit, which has inliers. The candidate has been located.
void measure_fit(const Model& model, const Look& look, const Fit& fit, pp_point frame_size,
                 Candidate& candidate);

// Of the workspace's last fit, after `measure_fit`.
void measure_coherence(const Workspace& work, const Fit& fit, Measurements& out);

// The workspace's last fit, refitted to the inliers that lie near it. A fit allows for depth, so a
// few loose inliers can pull it off a flat place by more than an edge map forgives.
Warp tightened(const Workspace& work, const Fit& fit, float residual);

}  // namespace placeprint
