// Where on a route the camera is: the best path through the stops so far (Viterbi 1967), against
// the chance that it has left them.
//
// Only a place that was named otherwise puts the camera on the route. So a stranger cannot talk its
// way onto it, however long it stays in view.
#pragma once

#include "video/evidence.h"

namespace placeprint {

class Route {
 public:
  explicit Route(Span<int32_t> stops) : stops_(stops) {}

  void clear() { reached_.clear(), expected_.clear(); }
  // Whether a place is a stop that the camera cannot have reached since the last frames.
  bool out_of_reach(int place) const;
  // The camera is at this place for certain.
  void arrive(int place);
  // Takes a frame that named nothing, `gap` seconds after the last. Returns its stop's place, or
  // -1.
  int advance(Span<Clue> clues, double gap);
  // The places that the next frame is likely to show.
  Span<int32_t> expected() const { return span_of(expected_); }

 private:
  struct Reached {
    int stop, heading;  // the second is 1 or -1 along the route, or 0 if it is not known
    float lead;         // over being off the route, as the logarithm of the odds
  };
  void expect_around(int stop);

  Span<int32_t> stops_;
  std::vector<Reached> reached_, next_;
  std::vector<int32_t> expected_;
  Reached named_{};     // where it last arrived
  double unnamed_ = 0;  // seconds since then
};

}  // namespace placeprint
