// A caller's pixels, and the plan of counts that bounds the work on them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace placeprint {

constexpr int kMaxSide = 1 << 16;
constexpr int64_t kMaxWorkingPixels = 1 << 26;

// 8-bit pixels with any strides, in bytes. There is one channel, or red, green and blue.
struct Frame {
  const uint8_t* pixels;
  int width, height, channels;
  ptrdiff_t row_stride, pixel_stride, channel_stride;
};

// How a frame becomes the grey picture that keypoints are found in.
struct FramePlan {
  int width, height;
  int rows;  // the most rows of the frame that are read for one row of the picture
};

// Null if the kernels can take these, or else what is wrong.
inline const char* check(const Frame& frame, const FramePlan& plan) {
  if (frame.channels != 1 && frame.channels != 3) return "a frame has one or three channels";
  for (const int side : {frame.width, frame.height, plan.width, plan.height})
    if (side < 1 || side > kMaxSide) return "a side must be 1 to 65536 pixels";
  if (int64_t{plan.width} * plan.height > kMaxWorkingPixels) return "the picture is too large";
  if (plan.rows < 1) return "at least one row must be read";
  return nullptr;
}

}  // namespace placeprint
