// The keyframes that the camera has just left behind. Seeing one of them again is no loop.
//
// Down a corridor a keyframe stays in view for long, so time alone cannot tell. It leaves the trail
// once neither it nor any near it has been in view for a while.
#pragma once

#include "enrol/offline_matcher.h"
#include "map/keyframes.h"

namespace placeprint {

// How the matcher's frame lies to a keyframe.
struct Overlap {
  Overlap(OfflineMatcher& matcher, const Stored& keyframe);

  float evidence = 0;  // or 0, if it is no more than chance gives
  bool same = false;   // the two show much the same
};

class Trail {
 public:
  struct Seen {
    std::vector<int32_t> in_view;  // their numbers
    bool covered = false;          // one of them shows much the same as the frame
  };

  void clear() { steps_.clear(); }
  void add(int number) { steps_.push_back({number, now_, 0}); }
  // Drops those with this number or a later one.
  void cut(int number);
  bool holds(int number) const;
  // Takes in the matcher's frame, which came so many seconds after the last. `looped` is the
  // evidence of its loop, or 0.
  Seen follow(OfflineMatcher& matcher, const Keyframes& keyframes, double seconds, float looped);

 private:
  struct Step {
    int number;
    double seen;
    int misses;  // frames since then
  };
  std::vector<Step> steps_;  // oldest first
  double now_ = 0;
};

}  // namespace placeprint
