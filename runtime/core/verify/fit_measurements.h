// The measurements that a fit gives at no further cost: of its matches, its pose and its place.
#pragma once

#include "verify/candidate.h"
#include "verify/pass.h"

namespace placeprint {

// Measures the pass's last fit, which must have inliers. The candidate's outline must be set.
void measure_fit(const Model& model, const Pass& pass, const Fit& fit, pp_point frame_size,
                 Candidate& candidate);

// Measures how smoothly the last fit's residuals vary over the photo. Call it after `measure_fit`.
void measure_coherence(const Workspace& work, const Fit& fit, Measurements& out);

// The workspace's last fit, refitted to its closest inliers. A fit has a wide tolerance, to allow
// for depth. On a flat place, a few loose inliers can then shift it too far for the edge maps to
// line up.
Warp tightened(const Workspace& work, const Fit& fit, float residual);

}  // namespace placeprint
