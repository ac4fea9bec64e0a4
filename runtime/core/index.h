// The parts of a model that the kernels read. docs/format.md describes each array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace placeprint {

constexpr int kSiftSize = 128;
constexpr int kDimensions = 48;
// The length of a projected descriptor. A 4-bit code c stands for the value 8c - 60.
constexpr int kLength = 112;
constexpr int kBlock = 16;  // keypoints stored side by side, one to a SIMD lane
constexpr int kBlockBytes = kBlock * kDimensions / 2;
constexpr int kLeafBlocks = 4;
constexpr int kLeaf = kLeafBlocks * kBlock;
constexpr int kEdges = 2;                 // of a distance profile's bins
constexpr int kProfileSize = kEdges + 1;  // the least distance comes last
constexpr int kWordParts = 3;             // 16-bit parts in one word of a signature
constexpr int kMaxReferences = 4096;
constexpr int kMaxTreeBlocks = 1 << 16;

template <typename T>
struct Span {
  const T* data = nullptr;
  size_t size = 0;

  const T& operator[](size_t i) const { return data[i]; }
};

// A kd-tree without pointers. A node is a run of leaves, cut in the middle; the cut that falls just
// before block b is described by splits[2b] (dimension) and splits[2b + 1] (value).
struct Tree {
  const uint8_t* codes;
  const int8_t* splits;
  int blocks;
};

struct Projection {
  Span<int16_t> matrix;  // [kDimensions][kSiftSize]
  Span<int32_t> offset;  // [kDimensions]
};

struct References {
  Span<uint8_t> codes;  // blocks: the codebook's words first
  Span<int16_t> edges;  // [kEdges][chosen()]
  int words = 0;

  int count() const { return static_cast<int>(codes.size / kBlockBytes) * kBlock; }
  int chosen() const { return count() - words; }  // by boosting, to have profiles
};

struct Library {
  Span<uint8_t> codes;
  Span<int8_t> splits;
  Span<uint32_t> poses;        // x, y, scale and angle in 10, 10, 6 and 6 bits
  Span<uint8_t> photos;        // each keypoint's photo, counted within its place
  Span<int32_t> place_blocks;  // [places + 1]: where each place's blocks start
  Span<int32_t> place_photos;  // [places + 1]: where each place's photos start
  Span<int16_t> photo_sizes;   // [photos][2]

  int places() const { return static_cast<int>(place_blocks.size) - 1; }
  Tree tree(int place) const {
    const size_t first = place_blocks[place];
    return {codes.data + first * kBlockBytes, splits.data + first * 2,
            place_blocks[place + 1] - place_blocks[place]};
  }
};

// Signatures, rearranged so that one vector holds the same word of 16 of them.
struct Signatures {
  Signatures() = default;
  Signatures(Span<int16_t> rows, int words);

  std::vector<int16_t> lanes;  // [count / 16, rounded up][words][kWordParts][16]
  int count = 0, words = 0;
};

// Each returns null if the kernels can take its argument, or else what is wrong with it.
const char* check(const Projection& projection);
const char* check(const References& references);
const char* check_tree(Span<uint8_t> codes, Span<int8_t> splits);
const char* check(const Library& library);
const char* check_signatures(Span<int16_t> rows, int words);

}  // namespace placeprint
