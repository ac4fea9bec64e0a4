// A pass: a picture made from some part of the frame, with its keypoints, shortlist and searches
// under one aspect.
#pragma once

#include "budget/plan.h"
#include "shortlist/shortlist.h"
#include "verify/matching.h"

namespace placeprint {

// A part of the caller's frame, and the map from its pixels to those that results are given in.
struct Crop {
  Frame frame;
  Warp to_frame;

  // Its pixels [left, left + width) and likewise down.
  Crop part(int left, int top, int width, int height) const;
  // The part that a rung looks at.
  Crop part(const Rung& rung) const;
  // From a picture that is shrunk or enlarged from the whole of it.
  Warp from_picture(const FramePlan& picture) const;
};

// The warp for a guided pass, which makes a place in the frame appear as it does in its photo.
struct Guide {
  Crop crop;          // the part around the place
  FramePlan picture;  // the photo's shape, at a size that loses nothing of the frame's detail
  Warp to_frame;      // from that picture
};

// Nothing if the place is out of view, or already has about its photo's scale and orientation.
std::optional<Guide> guide_for(const Crop& whole, const FramePlan& working,
                               const Warp& photo_to_frame, const int16_t* photo_size,
                               pp_point inliers);

struct Pass {
  Workspace work;
  Progress progress;
  Warp to_frame{};  // from the picture
  Cues cues;
  Shortlist shortlist;
  std::array<Searched, 6> searches;  // of the first places to be checked
  NearestPlaces nearest;

  // Starts over on the picture of another pass, whose pyramid is shared and not copied.
  void share(const Pass& other);
  void turn(const Aspect& aspect);
  // Null, if there is no room to remember another.
  Searched* search_of(int place, int margin);
};

}  // namespace placeprint
