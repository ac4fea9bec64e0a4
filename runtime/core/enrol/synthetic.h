// Synthetic views of a photo: how it would look from elsewhere, in other light and less sharp.
#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace placeprint {

// A camera's position relative to a flat picture.
struct Viewpoint {
  double zoom, yaw, pitch, roll = 0;  // angles are in degrees
  double shift_x = 0, shift_y = 0;    // of the picture's middle, as shares of its size
};

// The homography from a flat picture to its image, of the same size, from a viewpoint.
Warp camera_move(int width, int height, const Viewpoint& viewpoint);

constexpr int kTrainingViews = 10;

// The same photo and seed give the same series of views on any processor.
class ViewMaker {
 public:
  // `size` is the photo's working size. The frame's pixels must outlive this.
  ViewMaker(const Kernels& kernels, const Frame& photo, const FramePlan& size, uint64_t seed);

  // Each returns grey pixels that stay valid until the next call.
  // The next of kTrainingViews, which are spread over distances and angles.
  Frame training_view();
  // A casual snapshot: off-centre, near or far, often from one side, and surrounded by clutter.
  Frame careless_view();

  Warp to_photo{};  // from the last view to the photo at its working size

 private:
  uint32_t random_bits();
  double random();  // from -1 to 1
  Frame render(const Viewpoint& viewpoint, bool cluttered);
  void add_clutter(const Plane& picture);
  Frame develop(const Plane& picture);

  const Kernels& kernels_;
  const Frame photo_;
  const FramePlan size_;
  uint64_t state_;
  int next_view_;
  Workspace source_, canvas_;
  std::vector<uint8_t> pixels_;
};

}  // namespace placeprint
