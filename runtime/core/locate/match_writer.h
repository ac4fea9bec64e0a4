// From located places to a result's matches: outlines, homographies, spots and poses.
#pragma once

#include "locate/pose.h"
#include "locate/refiner.h"

namespace placeprint {

class MatchWriter {
 public:
  explicit MatchWriter(const Model& model) : model_(model) {}

  // Sets the result's matches and outline, which last until the next call.
  void report(Span<Placement> places, const Camera& camera, int width, int height,
              pp_result& result);

 private:
  struct Slot {
    pp_match match;
    PhotoMarks marks;
    double homography[9];
    std::vector<pp_spot> spots;
    pp_pose pose;
  };
  void fill(Slot& slot, const Placement& place, const Camera& camera, const Box& frame) const;

  const Model& model_;
  Slot slots_[kMostPlaces];
  const pp_match* matches_[kMostPlaces];
};

}  // namespace placeprint
