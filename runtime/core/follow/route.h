// Where on a model's paths the camera just was, which makes the stops around it likelier. The stops
// are those of a route, or a map's keyframes.
//
// Only a place that is named without this help puts the camera on the route, so an unknown place
// cannot get onto it by staying in view. A camera that stands still gets no help for a new name,
// since it would see the same weak frame again and again.
#pragma once

#include <cmath>
#include <vector>

#include "follow/thumbnail.h"
#include "format/model.h"

namespace placeprint {

class Route {
 public:
  // The camera may go so many steps along a path from one frame to the next.
  explicit Route(const Model& model, int steps = 1) : model_(model), steps_(steps) {}

  void clear() { expected_.clear(), strode_ = -INFINITY, moves_ = 0; }
  // Leaves the route if no stop has been seen for too long.
  void wait_until(double seconds);
  // Takes in a searched frame, to tell whether the camera is walking. Null if its pixels are not
  // known, and then it is taken to be.
  void see(const Thumbnail* view, double seconds);
  // A frame has earned this place its name. `outright`: it needed no help from the route.
  void arrive(int place, bool outright, double seconds);

  // The places that the next frame is likely to show.
  Span<int32_t> expected() const { return span_of(expected_); }
  // The probability that names a place here, where `least` names a still. `continued`: the last
  // frame showed the same view, and earned the place its name.
  double level_for(int place, double least, bool continued) const;
  // A place's probability once that help is counted in.
  double helped(int place, double probability, double least, bool continued) const;
  // Whether a place is a stop that the camera cannot have reached since the last frames.
  bool out_of_reach(int place) const;

 private:
  bool is_stop(int place) const { return model_.links.of(Links::kPath, place).size > 0; }
  bool within(int steps, int place) const;

  const Model& model_;
  const int steps_;
  std::vector<int32_t> expected_;  // none while the camera is off the route
  Thumbnail stride_;               // the view at the end of the last stride
  double strode_ = -INFINITY;
  unsigned moves_ = 0;  // a bit for each of the last strides, set if it led to another view
  int stop_ = 0;
  double seen_ = 0, named_outright_ = 0;
};

}  // namespace placeprint
