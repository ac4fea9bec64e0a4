// The measurements that a fit gives at no further cost: of its matches, its pose and its place.
#pragma once

#include "verify/candidate.h"
#include "verify/pass.h"

namespace placeprint {

// Of the pass's last fit, which has inliers. The candidate has its outline.
void measure_fit(const Model& model, const Pass& pass, const Fit& fit, pp_point frame_size,
                 Candidate& candidate);

// Of the workspace's last fit, after `measure_fit`.
void measure_coherence(const Workspace& work, const Fit& fit, Measurements& out);

// The workspace's last fit, refitted to the inliers that lie near it. A fit allows for depth, so a
// few loose inliers can pull it off a flat place by more than an edge map forgives.
Warp tightened(const Workspace& work, const Fit& fit, float residual);

}  // namespace placeprint
