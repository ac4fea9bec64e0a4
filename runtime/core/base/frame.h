// A caller's pixels, how they lie in memory, and the size that they are shrunk to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <utility>

namespace placeprint {

constexpr int kMaxSide = 1 << 16;
constexpr int64_t kMaxWorkingPixels = 1 << 26;
constexpr int kMaxRows = 16;

// 8-bit pixels with any strides, in bytes. There is one channel, or red, green and blue.
struct Frame {
  const uint8_t* pixels;
  int width, height, channels;
  ptrdiff_t row_stride, pixel_stride, channel_stride;

  // The same pixels, read so that the left column, from the bottom up, is the first row.
  Frame turned_clockwise() const {
    const uint8_t* last_row = pixels + (height - 1) * row_stride;
    return {last_row, height, width, channels, pixel_stride, -row_stride, channel_stride};
  }
};

// The layout of one row as the kernels read it. Pixels are `pixel` bytes apart, with channel c at
// offset `channel[c]`, unless each channel has a plane of its own, as in PyTorch.
struct RowLayout {
  bool in_place;
  int planes, pixel, bytes, channel[3] = {};
  ptrdiff_t start = 0;

  explicit RowLayout(const Frame& frame) {
    const ptrdiff_t reach = frame.channel_stride * (frame.channels - 1);
    const bool interleaved =
        frame.pixel_stride >= 1 && frame.pixel_stride <= 4 && std::abs(reach) < frame.pixel_stride;
    planes = !interleaved && frame.pixel_stride == 1 ? frame.channels : 1;
    in_place = interleaved || planes > 1;
    pixel = in_place ? static_cast<int>(frame.pixel_stride) : frame.channels;
    if (interleaved) start = std::min<ptrdiff_t>(reach, 0);
    for (int c = 0; planes == 1 && c < 3; ++c)
      channel[c] = in_place ? static_cast<int>(c * frame.channel_stride - start) : c;
    bytes = (frame.width - 1) * pixel + std::max(channel[0], channel[frame.channels - 1]) + 1;
  }
  bool grey() const { return pixel == 1 && planes == 1; }
};

// A transposed or flipped view, such as NumPy makes, is shrunk in the order in which it lies in
// memory. The small result is then transposed or flipped.
struct AsStored {
  Frame frame;
  bool transposed, reversed;  // first rows and columns are swapped, and then each row is reversed

  explicit AsStored(const Frame& given)
      : frame(given),
        transposed(std::abs(given.row_stride) <= 4 && std::abs(given.pixel_stride) > 4 &&
                   given.height > 1) {
    if (transposed)
      std::swap(frame.width, frame.height), std::swap(frame.row_stride, frame.pixel_stride);
    reversed = frame.pixel_stride < 0;
    if (reversed) frame.pixels += (frame.width - 1) * frame.pixel_stride, frame.pixel_stride *= -1;
  }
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
