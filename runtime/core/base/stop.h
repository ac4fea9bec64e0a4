// A deadline, by which a kernel can be stopped part-way.
#pragma once

namespace placeprint {

// Long kernels poll this every few tens of microseconds. The caller supplies the clock, since the
// core does no I/O; with no clock, a kernel runs to its end.
struct Stop {
  double (*clock)(void*) = nullptr;
  void* context = nullptr;
  double deadline = 0;

  bool reached() const { return clock != nullptr && clock(context) >= deadline; }
};

}  // namespace placeprint
