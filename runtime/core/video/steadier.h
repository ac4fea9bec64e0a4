// From what each frame says to the place to show: its own, or one that frames add up to, or one
// that the route leads to, or else the last of these for a while.
#pragma once

#include <cmath>

#include "model/model.h"
#include "video/route.h"

namespace placeprint {

class Steadier {
 public:
  explicit Steadier(const Model& model) : model_(model), route_(model.marks.route) {}

  void clear();
  // Takes a frame that shows `named`, or -1. Returns the place that it speaks for, or -1.
  // Without `add_up`, the clues are only for the route.
  int update(int named, double sureness, double least, Span<Clue> clues, bool add_up,
             double seconds);
  Span<int32_t> expected() const { return route_.expected(); }

  double hold = 2;
  int place = -1;
  double confidence = 0;

 private:
  const Model& model_;
  Evidence evidence_;
  Route route_;
  int last_named_ = -1;  // by the last frame itself
  bool lone_ = false;    // only one frame has named the place
  double last_frame_ = -INFINITY, last_seen_ = 0;
};

}  // namespace placeprint
