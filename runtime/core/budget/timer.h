// The clock of one frame, and what the stages have been seen to cost on this device.
#pragma once

#include <array>

#include "base/stop.h"
#include "placeprint.h"

namespace placeprint {

// One number for each stage up to verifying: its units of work, or the milliseconds of one unit.
using Stages = std::array<double, PP_DECIDE>;

// Running estimates of each stage's speed. A stall of the process can only make a stage look slow,
// so a much faster run replaces the estimate at once. A stage that was skipped as too slow has its
// estimate lowered with each frame, until it is tried and measured again.
class Costs {
 public:
  void learn(pp_stage stage, double ms, double units, bool finished);
  // After a frame that was cut short: lowers the estimates of the stages that did not run.
  void doubt_unmeasured();
  void start_frame() { measured_ = {}; }
  Stages expected() const;

 private:
  Stages known_{}, trust_{1, 1, 1, 1, 1};
  std::array<bool, PP_DECIDE> measured_{};
};

class Timer {
 public:
  explicit Timer(const pp_hooks& hooks) : hooks_(hooks) {}

  // `listed` places will be handed back, which takes time too.
  void start(double budget_ms, size_t listed);
  double left_ms() const;
  // Adds the time since the last lap to `stage`, and returns `finished`.
  bool lap(pp_stage stage, double units, bool finished);
  // Adds another timer's stage times to this one's.
  void book(const double* stages_ms);
  void close();

  Costs costs;
  Stop stop;
  std::array<double, PP_STAGES> timings_ms{};

 private:
  double now() const { return hooks_.clock != nullptr ? hooks_.clock(hooks_.context) : 0; }

  const pp_hooks& hooks_;
  double start_ = 0, last_ = 0;
};

}  // namespace placeprint
