// How much of the ladder a camera's frame is worth while no place is in sight.
//
// A camera mostly shows strangers, and each would climb every rung, thirty times a second. But a
// view that has hardly changed has been searched.
#pragma once

#include "decide/narrowing.h"
#include "follow/thumbnail.h"
#include "session/session.h"

namespace placeprint {

class Pace {
 public:
  enum Effort { kRest, kFirstRung, kWholeLadder };

  explicit Pace(const Kernels& kernels) : kernels_(kernels) {}

  // Makes the next frame worth the whole ladder.
  void hurry() { climbed_at_ = -INFINITY; }
  // Takes each frame that is not just tracked. The caller then spends the effort that it is told.
  Effort effort_for(const Request& request, const Narrowing& narrowing, double seconds,
                    const Stop& stop);

 private:
  const Kernels& kernels_;
  Workspace shrunk_;
  Thumbnail previous_, searched_, climbed_;  // of the last frame, and the last with each effort
  double climbed_at_ = -INFINITY;
  std::tuple<int, int, double, bool, PlaceSet> question_;  // what that frame was asked
};

}  // namespace placeprint
