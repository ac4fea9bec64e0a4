// The way to stop a kernel part-way.
#pragma once

#include <limits>

namespace placeprint {

// Long kernels poll this every few tens of microseconds. The caller supplies the clock, since the
// core does no I/O; with no clock, or no deadline, a kernel runs to its end.
struct Stop {
  double (*clock)() = nullptr;
  double deadline = std::numeric_limits<double>::infinity();

  bool reached() const { return clock != nullptr && clock() >= deadline; }
};

}  // namespace placeprint
