// Where on a route the camera just was, which makes the stops around it likelier.
//
// Only a place that is named with no help puts the camera on the route. So a stranger cannot talk
// its way onto it, however long it stays in view.
#pragma once

#include <vector>

#include "format/model.h"

namespace placeprint {

class Route {
 public:
  explicit Route(const Model& model) : model_(model) {}

  void clear() { expected_.clear(); }
  // Leaves the route if no stop has been seen for too long.
  void wait_until(double seconds);
  // A frame has earned this place its name. `outright`: it needed no help from the route.
  void arrive(int place, bool outright, double seconds);

  // The places that the next frame is likely to show.
  Span<int32_t> expected() const { return span_of(expected_); }
  // The probability that names a place here, where `least` names a still.
  double level_for(int place, double least) const;
  // Whether a place is a stop that the camera cannot have reached since the last frames.
  bool out_of_reach(int place) const;

 private:
  int stop_of(int place) const;

  const Model& model_;
  std::vector<int32_t> expected_;  // none while the camera is off the route
  int stop_ = 0;
  double seen_ = 0, named_outright_ = 0;
};

}  // namespace placeprint
