#include "data/stored_cells.h"

#include <algorithm>

namespace placeprint {
namespace {

// A value's 2 bits stand for the 4-bit code 3 + 3 * bits. A leaf's first half of codes takes the
// low 2 bits of each nibble, and its second half the high ones.
constexpr size_t kHalf = 2 * StoredCells::kCodeWords;
constexpr int kStep = value_of(3) - value_of(0);

}  // namespace

bool StoredCells::fits(const Network& network, size_t size) {
  const size_t leaves = (size - head(network)) / kLeafWords;
  return size == 0 || (leaves >= 1 && leaves * kLeaf <= kStoredCells &&
                       size == head(network) + leaves * kLeafWords);
}

const char* StoredCells::check(const Network& network, Span<int32_t> starts, size_t photos,
                               size_t words) {
  bool fit = starts.size == photos + 1 && (photos == 0 || partitions(starts, words, 0, INT16_MAX));
  for (size_t i = 0; fit && i < photos; ++i) fit = fits(network, starts[i + 1] - starts[i]);
  return fit ? nullptr : "the network's cells do not fit the photos";
}

void StoredCells::add_leaf(const int8_t* descriptors, const pp_point* shares,
                           std::vector<uint16_t>& to) {
  uint8_t blocks[2 * kHalf] = {};
  for (int cell = 0; cell < kLeaf; ++cell) {
    int8_t levels[kDimensions];
    for (int i = 0; i < kDimensions; ++i) {
      const int value = *descriptors++;
      levels[i] =
          static_cast<int8_t>(value_of((value >= -kStep) + (value >= 0) + (value >= kStep)));
    }
    write_codes(levels, blocks, cell);
  }
  const auto byte = [&](size_t i) { return blocks[i] | blocks[kHalf + i] << 2; };
  for (size_t i = 0; i < kHalf; i += 2)
    to.push_back(static_cast<uint16_t>(byte(i) | byte(i + 1) << 8));
  for (const pp_point* at = shares; at < shares + kLeaf; ++at)
    to.push_back(static_cast<uint16_t>(int(at->x * kSteps) | int(at->y * kSteps) << 8));
}

pp_point StoredCells::position(int cell, const int16_t* size) const {
  const int bits = first[cell / kLeaf * kLeafWords + kCodeWords + cell % kLeaf];
  const auto along = [](int step, int side) {
    return static_cast<float>((2 * step + 1) * side) / (2 * kSteps) - 0.5f;
  };
  return {along(bits & 255, size[0]), along(bits >> 8, size[1])};
}

void StoredCells::unpack(uint8_t* blocks) const {
  for (const uint16_t* leaf = first; leaf < words.end(); leaf += kLeafWords)
    for (const int shift : {0, 2})
      blocks =
          std::transform(reinterpret_cast<const uint8_t*>(leaf),
                         reinterpret_cast<const uint8_t*>(leaf + kCodeWords), blocks,
                         [=](uint8_t bits) { return uint8_t((bits >> shift & 0x33) * 3 + 0x33); });
}

}  // namespace placeprint
