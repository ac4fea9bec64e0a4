// Evidence over frames, for a place that is too weak for any one of them.
//
// Frames are not independent: a look-alike scores about the same on each, so a sum would name it in
// the end. What more frames give is a surer mean. So the mean may be lower than a single frame
// needs, but it has a minimum too.
#pragma once

#include <vector>

#include "model/parts.h"

namespace placeprint {

// What one frame says of one place.
struct Clue {
  int place;
  float strength;  // its score as a share of the threshold: the root of its odds over 9
};

class Evidence {
 public:
  void clear() { sums_.clear(), frames_ = 0; }
  // `gap` is the seconds since the last frame. Returns the place that is borne out, or -1.
  int add(Span<Clue> clues, double gap);

 private:
  std::vector<Clue> sums_;  // in which earlier frames fade
  float frames_ = 0;
};

}  // namespace placeprint
