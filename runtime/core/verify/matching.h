// From a frame's queries to a map from one of a place's photos.
#pragma once

#include "format/links.h"
#include "kernels/kernels.h"
#include "placeprint.h"

namespace placeprint {

// Finds the rival of each of the first `keypoints` queries that has none yet. A query's rival is
// its distance to the nearest background keypoint, which is the divisor in the ratio test.
bool find_rivals(const Kernels& kernels, Workspace& work, const Tree& background, int keypoints,
                 int margin, const Stop& stop);

// What the first queries found in one place, so that a later rung need only search for the rest.
struct Searched {
  int place = -1, margin = 0;
  std::vector<int32_t> nearest;
  std::vector<int16_t> distances;
};

// For each of a pass's queries, its distance to the nearest two of the places matched so far.
class NearestPlaces {
 public:
  void clear() { queries_.clear(); }
  // Takes in the workspace's last `match_place`.
  void add(const Workspace& work, int place, const Links& links);
  // The share of a match's likeness that remains if the ratio test uses its nearest neighbour in
  // any other place, and not the background.
  float exclusive_share(const Workspace& work, int query, int place, const Links& links) const;

 private:
  struct Nearest {
    int32_t place = -1;
    int16_t first = INT16_MAX, second = INT16_MAX;
  };
  std::vector<Nearest> queries_;
};

// Matches up to `keypoints` of the queries that have a rival to one place, and fits a map to the
// matches. The workspace's `kept` then lists its inliers among the workspace's matches. Positions
// are the picture's own, under any aspect.
bool match_place(const Kernels& kernels, Workspace& work, const Stored& place, int keypoints,
                 int margin, Fit& fit, const Stop& stop, Searched* earlier = nullptr);

// After that, fits another map to the matches that are not its inliers.
bool fit_outliers(const Kernels& kernels, Workspace& work, const Stored& place, Fit& fit,
                  const Stop& stop);

// And then one to the matches in the place's other photos.
bool fit_other_photos(const Kernels& kernels, Workspace& work, const Stored& place, int photo,
                      Fit& fit, const Stop& stop);

// The photo's outer corners under a fit, clockwise from its top left.
void outline_of(const Stored& place, const Fit& fit, pp_point* corners);

// The mean and the standard deviation of one or more points.
void spread_of(Span<pp_point> points, pp_point& centre, pp_point& spread);

}  // namespace placeprint
