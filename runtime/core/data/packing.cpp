#include "data/packing.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

int widest_dimension(Span<int8_t> projected, const int32_t* members, int count) {
  int32_t sums[kDimensions] = {}, squares[kDimensions] = {};
  for (int n = 0; n < count; ++n)
    for (int i = 0; i < kDimensions; ++i) {
      const int code = code_of(projected[static_cast<size_t>(members[n]) * kDimensions + i]);
      sums[i] += code, squares[i] += code * code;
    }
  int64_t spreads[kDimensions];
  for (int i = 0; i < kDimensions; ++i)
    spreads[i] = int64_t{count} * squares[i] - int64_t{sums[i]} * sums[i];
  return static_cast<int>(std::max_element(spreads, spreads + kDimensions) - spreads);
}

void split_leaves(PackedTree& tree, Span<int8_t> projected, int from, int to) {
  if (to - from < 2) return;
  const int middle = (from + to) / 2;
  int32_t* members = &tree.order[static_cast<size_t>(from) * kLeaf];
  const int count = std::min(to * kLeaf, static_cast<int>(tree.order.size())) - from * kLeaf;
  const int dimension = widest_dimension(projected, members, count);
  const auto value = [&](int32_t row) {
    return projected[static_cast<size_t>(row) * kDimensions + dimension];
  };

  // A counting sort, which keeps ties in their order.
  int starts[257] = {};
  const std::vector<int32_t> unsorted(members, members + count);
  for (const int32_t row : unsorted) ++starts[value(row) + 129];
  for (int i = 1; i < 257; ++i) starts[i] += starts[i - 1];
  for (const int32_t row : unsorted) members[starts[value(row) + 128]++] = row;

  const int32_t* right = &tree.order[static_cast<size_t>(middle) * kLeaf];
  int8_t* split = &tree.splits[2 * middle * kLeafBlocks];
  split[0] = static_cast<int8_t>(dimension);
  split[1] = static_cast<int8_t>(
      (value_of(code_of(value(right[-1]))) + value_of(code_of(value(right[0])))) / 2);
  split_leaves(tree, projected, from, middle);
  split_leaves(tree, projected, middle, to);
}

}  // namespace

Pose Pose::of(const Keypoint& keypoint) {
  const auto position = [](float value) {
    return static_cast<uint32_t>(
        (std::clamp(value, kLeastPosition, kMostPosition) - kLeastPosition) / kPositionStep + 0.5f);
  };
  constexpr float kHalfStep = 1.0442738f;  // 2^(1/16)
  uint32_t scale = 0;
  while (scale < 63 && Pose{scale << 20}.sigma() * kHalfStep < keypoint.sigma) ++scale;
  const int angle =
      static_cast<int>(std::floor(keypoint.angle * static_cast<float>(32 / kPi) + 0.5f));
  return {position(keypoint.x) | position(keypoint.y) << 10 | scale << 20 |
          static_cast<uint32_t>(angle) << 26};
}

void write_codes(const int8_t* projected, uint8_t* blocks, size_t keypoint) {
  uint8_t* pair = blocks + slot_of(keypoint);
  for (int i = 0; i < kDimensions; i += 4, pair += kRowBytes)
    for (int k = 0; k < 2; ++k)
      pair[k] =
          static_cast<uint8_t>(code_of(projected[i + k]) | code_of(projected[i + 2 + k]) << 4);
}

PackedTree::PackedTree(Span<int8_t> projected) {
  const size_t count = projected.size / kDimensions, blocks = (count + kBlock - 1) / kBlock;
  codes.resize(blocks * kBlockBytes);
  splits.resize(2 * blocks);
  for (size_t i = 0; i < blocks * kBlock; ++i) order.push_back(static_cast<int32_t>(i % count));
  split_leaves(*this, projected, 0, static_cast<int>((blocks + kLeafBlocks - 1) / kLeafBlocks));
  for (size_t i = 0; i < order.size(); ++i)
    write_codes(&projected[static_cast<size_t>(order[i]) * kDimensions], codes.data(), i);
}

}  // namespace placeprint
