// A tiny picture, by which to tell whether two frames show the same view.
#pragma once

#include <array>

#include "kernels/kernels.h"

namespace placeprint {

class Thumbnail {
 public:
  Thumbnail() = default;
  // From a workspace whose pyramid is built.
  explicit Thumbnail(const Workspace& work);
  // From a frame that need not be searched. It is empty if it was stopped.
  Thumbnail(const Kernels& kernels, const Frame& frame, Workspace& spare, const Stop& stop);

  // 1 if the camera has only swayed, and 0 if it has moved on by a step or either is empty.
  float sameness(const Thumbnail& other) const;

 private:
  void sample(const Plane& layer);

  static constexpr int kAcross = 12, kDown = 9;
  std::array<float, kAcross * kDown> greys_{};
};

}  // namespace placeprint
