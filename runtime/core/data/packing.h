// The bit layouts of stored keypoints, for writing and for reading (docs/format.md).
#pragma once

#include "base/tables.h"
#include "data/parts.h"

namespace placeprint {

// In a working picture's pixels, with the angle in radians from +x towards +y.
struct Keypoint {
  float x, y, sigma, angle;
};

// What a stored x or y can hold. A photo's own 640 pixels lie in the middle.
constexpr float kLeastPosition = -320, kPositionStep = 1.25f;
constexpr float kMostPosition = kLeastPosition + 1023 * kPositionStep;

// x and y in 10 bits each, sigma in eighths of an octave and the angle in 64ths, 6 bits each.
struct Pose {
  uint32_t bits;

  static Pose of(const Keypoint& keypoint);
  float x() const { return static_cast<float>(bits & 1023) * kPositionStep + kLeastPosition; }
  float y() const { return static_cast<float>(bits >> 10 & 1023) * kPositionStep + kLeastPosition; }
  float sigma() const { return 0.5f * kPowersOfTwo[(bits >> 20 & 63) * (kOctaveSteps / 8)]; }
  int angle() const { return static_cast<int>(bits >> 26) * (kTurn / 64); }
  Keypoint keypoint() const {
    return {x(), y(), sigma(), static_cast<float>(angle()) * kRadiansPerStep};
  }
};

// A projected value as a code from 0 to 15, and the value that a code stands for.
constexpr int code_of(int value) { return value < -64 ? 0 : value > 63 ? 15 : (value + 64) >> 3; }
constexpr int value_of(int code) { return 8 * code - 60; }

// The offset of a keypoint's first two bytes in a run of blocks. Its next two are kRowBytes on.
constexpr size_t slot_of(size_t keypoint) {
  return keypoint / kBlock * kBlockBytes + keypoint % kBlock * 2;
}
constexpr int kRowBytes = 2 * kBlock;

// Between kDimensions projected values and one keypoint of a run of blocks.
void write_codes(const int8_t* projected, uint8_t* blocks, size_t keypoint);
inline void read_codes(const uint8_t* blocks, size_t keypoint, int8_t* projected) {
  const uint8_t* pair = blocks + slot_of(keypoint);
  for (int i = 0; i < kDimensions; i += 4, pair += kRowBytes)
    for (int k = 0; k < 4; ++k)
      projected[i + k] = static_cast<int8_t>(value_of(pair[k % 2] >> (k / 2 * 4) & 15));
}
inline void copy_codes(const uint8_t* from, size_t source, uint8_t* to, size_t target) {
  for (int row = 0; row < kBlockBytes; row += kRowBytes)
    for (int k = 0; k < 2; ++k) to[slot_of(target) + row + k] = from[slot_of(source) + row + k];
}

// A kd-tree that cuts each node's widest dimension. Its last block fills up with repeats.
struct PackedTree {
  explicit PackedTree(Span<int8_t> projected = {});

  std::vector<uint8_t> codes;
  std::vector<int8_t> splits;
  std::vector<int32_t> order;  // the row of the input that each stored keypoint came from

  Tree tree() const {
    return {codes.data(), splits.data(), static_cast<int>(order.size() / kBlock)};
  }
};

}  // namespace placeprint
