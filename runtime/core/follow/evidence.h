// The rule by which a series of frames names a place. A place that meets it has "earned" its name.
//
// A place's probability varies from frame to frame, so at thirty frames a second an unknown place
// sooner or later passes the level by chance. Summing the evidence would be no better, since a
// look-alike scores much the same on every frame. So a very sure frame names a place at once, and
// otherwise the mean of its log-odds must stay at the level that would name a single photo.
#pragma once

#include <cmath>
#include <vector>

#include "follow/route.h"

namespace placeprint {

// What one searched frame says of one place.
struct Clue {
  int place;
  double probability;
  bool may_name;          // the frame names it, or a full search named nothing else
  size_t inliers;         // or 0 if they are not known
  float evidence;         // likewise
  bool followed = false;  // the place was tracked into this frame
};

// A frame's time, and the seconds since the frame before it: 0 for the first.
struct Moment {
  double seconds, gap;
};

class Evidence {
 public:
  struct Belief {
    int place;
    float mean = 0, weight = 0;  // of its log-odds. With no weight, the next frame starts afresh
    double since = 0;            // the time of the mean's first frame, until it is earned
    bool earned = false;         // by the last searched frame
    bool outright = false;       // likewise, with no help from the route
    double confidence = 0;       // when it was last earned
    float evidence = INFINITY;   // when it was last earned
    double doubted = INFINITY;   // when it was contradicted, unless it has been earned since
    bool in_use = false;         // it was tracked or shown at the last frame
  };

  void clear() { beliefs_.clear(), moving_ = false; }
  // Updates the beliefs with a searched frame. `least` is the probability that names a single
  // photo. `sameness`, from 0 to 1, says how far this frame shows the same view as the last one,
  // and so how much the earlier frames still count.
  void weigh(Span<Clue> clues, float sameness, double least, const Route& route, Moment now);
  // Records that something else is now where the place was. It must earn its name again.
  void contradict(int place, Moment now);
  // What the frames have said of one keyframe goes on for another that shows the same scene.
  void hand_over(int from, int to);
  // Says that a place is tracked or shown, so that the next searched frame may contradict it.
  void keep(int place);

  // Null, if nothing is known of it.
  const Belief* of(int place) const;
  // Whether no place has a chance that further frames could build on.
  bool empty() const { return beliefs_.empty(); }
  bool earned(int place) const;
  bool doubted(int place) const;
  // Whether it was contradicted, and has not earned its name again in time.
  bool refuted(int place, double seconds) const;
  // The likeliest place that the last searched frame has earned, or -1.
  int likeliest() const;

 private:
  Belief* find(int place);

  std::vector<Belief> beliefs_;
  double weighed_ = 0;   // the time of the last searched frame
  bool moving_ = false;  // that frame showed another view than the one before it
};

}  // namespace placeprint
