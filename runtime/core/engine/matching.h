// From a frame's queries to a map from one of a place's photos.
#pragma once

#include "kernels.h"
#include "placeprint.h"

namespace placeprint {

// Finds the distance to the background of each of the first `keypoints` queries that has none yet.
bool find_rivals(const Kernels& kernels, Workspace& work, const Tree& background, int keypoints,
                 int margin, const Stop& stop);

// What the first queries found in one place, so that a later rung need only search for the rest.
struct Searched {
  int place = -1, margin = 0;
  std::vector<int32_t> nearest;
  std::vector<int16_t> distances;
};

// Matches up to `keypoints` of the queries that have a rival to one place, and fits a map to the
// matches. The workspace's `kept` then lists its inliers among the workspace's matches. Positions
// are the picture's own, under any aspect.
bool match_place(const Kernels& kernels, Workspace& work, const Stored& place, int keypoints,
                 int margin, Fit& fit, const Stop& stop, Searched* earlier = nullptr);

// After that, fits another map to the matches that lie away from its good inliers in the photo.
bool fit_the_rest(const Kernels& kernels, Workspace& work, const Stored& place, Fit& fit,
                  const Stop& stop);

// Or fits one to the matches in the place's other photos.
bool fit_other_photos(const Kernels& kernels, Workspace& work, const Stored& place, int photo,
                      Fit& fit, const Stop& stop);

// The photo's outer corners under a fit, clockwise from its top left.
void outline_of(const Stored& place, const Fit& fit, pp_point* corners);

// The mean and the standard deviation of one or more points.
void spread_of(Span<pp_point> points, pp_point& centre, pp_point& spread);

}  // namespace placeprint
