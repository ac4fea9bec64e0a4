// How far the camera seems to have followed the map's paths.
//
// One frame may look like a keyframe by chance, but seldom do the next ones look like the next
// keyframes. Each keyframe counts once, so a camera that stands or has more frames gains nothing.
#pragma once

#include <vector>

#include "format/links.h"

namespace placeprint {

class Streaks {
 public:
  explicit Streaks(const Links& links) : links_(links) {}

  void clear() { all_.clear(); }
  // The best match of the next frame was this place, with these log-odds.
  void extend(int place, float log_odds);
  // Of the streak that this place would extend, or 0.
  float strength_at(int place) const;

 private:
  struct Passed {
    int place;
    float gain;  // from its best frame
  };
  struct Streak {
    std::vector<Passed> passed;  // the latest few
    int end = 0;
    float strength = 0;
  };
  bool reaches(const Streak& streak, int place) const;

  const Links& links_;
  std::vector<Streak> all_;  // the strongest first
};

}  // namespace placeprint
