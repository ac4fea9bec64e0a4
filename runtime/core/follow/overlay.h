// What never moves in a camera's frames, such as a fisheye's rim, a bonnet or a timestamp.
//
// It would match in any two of them. So it is found by the edges that stay while the view moves on,
// and is painted over with a smooth blend of its surroundings, in which no stage finds anything.
#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace placeprint {

// Which cells of a frame are covered. It holds for all frames of the same shape.
struct Mask {
  static constexpr int kMostAcross = 64;
  int columns = 0, rows = 0;
  std::vector<uint8_t> covered;  // row by row; empty if nothing is

  bool operator==(const Mask& other) const {
    return covered == other.covered && (covered.empty() || columns == other.columns);
  }
};

class Overlay {
 public:
  explicit Overlay(const Kernels& kernels) : kernels_(kernels) {}

  // Takes in the next frame. `mask` stays as it is until enough views have been seen.
  void learn(const Frame& frame);
  // The next frames may be another camera's.
  void start_over() { views_ = 0, learned_ = false; }
  // The frame itself if nothing covers it. Otherwise a grey copy of at most `side` pixels, which
  // lasts until the next call.
  Frame hide(const Frame& frame, int side);

  // Whether it painted over a point of that frame, given in shares of its width and its height.
  bool hid(float across, float down) const;

  Mask mask;

 private:
  // Means over the views, for one pixel of a small picture.
  struct Pixel {
    float x = 0, y = 0, edge = 0;  // of its gradient, scaled to a length under 1, and that length
    float change = 0;              // in grey levels, from one view to the next
    int16_t last = 0;
  };
  bool moved_on(const Plane& picture) const;
  void find_mask();
  std::vector<float> blend_of(const Plane& picture) const;

  const Kernels& kernels_;
  Workspace work_;
  std::vector<Pixel> pixels_;
  int width_ = 0, height_ = 0, views_ = 0;
  bool learned_ = false;         // the mask is from these views
  std::vector<uint8_t> hidden_;  // or empty, if the last frame was left as it was
};

}  // namespace placeprint
