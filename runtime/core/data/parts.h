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
  const T* begin() const { return data; }
  const T* end() const { return data + size; }
};

template <typename T>
Span<T> span_of(const std::vector<T>& values) {
  return {values.data(), values.size()};
}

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
  int chosen() const { return count() - words; }  // those that boosting chose for the profiles
  References words_alone() const {
    return {{codes.data, static_cast<size_t>(words) / kBlock * kBlockBytes}, {}, words};
  }
};

// One place's part of a library.
struct Stored {
  Tree tree;
  const uint32_t* poses;
  const uint8_t* photos;
  const int16_t* photo_sizes;
  const uint8_t* traits;  // or null
  int photo_count = 1;
  int turning_blocks = 0;  // the last blocks are a second kd-tree, of keypoints at their own angles
  const uint16_t* edge_cells = nullptr;
  const int32_t* edge_starts = nullptr;  // [photo_count + 1], into those; or null
  const uint16_t* cell_words = nullptr;
  const int32_t* cell_starts = nullptr;  // likewise

  int keypoints() const { return tree.blocks * kBlock; }
  // Each is empty if the photo has none.
  Span<uint16_t> edge_map(int photo) const { return part(edge_cells, edge_starts, photo); }
  Span<uint16_t> cells(int photo) const { return part(cell_words, cell_starts, photo); }

  static Span<uint16_t> part(const uint16_t* all, const int32_t* starts, int photo) {
    if (starts == nullptr) return {};
    return {all + starts[photo], static_cast<size_t>(starts[photo + 1] - starts[photo])};
  }
};

struct Library {
  Span<uint8_t> codes;
  Span<int8_t> splits;
  Span<uint32_t> poses;            // each a Pose
  Span<uint8_t> photos;            // each keypoint's photo, counted within its place
  Span<int32_t> place_blocks;      // [places + 1]: where each place's blocks start
  Span<int32_t> place_photos;      // [places + 1]: where each trained place's photos start
  Span<int16_t> photo_sizes;       // [photos][2]
  Span<uint8_t> traits{};          // each a Traits, or none
  Span<int32_t> turning_blocks{};  // [places], or none
  Span<uint16_t> edge_cells{};
  Span<int32_t> edge_starts{};  // [photos + 1]: where each photo's edge map starts; or none
  Span<uint16_t> cell_words{};
  Span<int32_t> cell_starts{};  // likewise for the network's cells
  Span<Stored> with_taught{};   // every place's part, if any has been taught

  int trained_places() const { return static_cast<int>(place_blocks.size) - 1; }
  int places() const {
    return with_taught.size > 0 ? static_cast<int>(with_taught.size) : trained_places();
  }
  Stored operator[](int place) const {
    if (with_taught.size > 0) return with_taught[place];
    const size_t first = place_blocks[place];
    return {{codes.data + first * kBlockBytes, splits.data + first * 2,
             place_blocks[place + 1] - place_blocks[place]},
            poses.data + first * kBlock,
            photos.data + first * kBlock,
            photo_sizes.data + 2 * place_photos[place],
            traits.size > 0 ? traits.data + first * kBlock : nullptr,
            place_photos[place + 1] - place_photos[place],
            turning_blocks.size > 0 ? turning_blocks[place] : 0,
            edge_cells.data,
            edge_starts.size > 0 ? edge_starts.data + place_photos[place] : nullptr,
            cell_words.data,
            cell_starts.size > 0 ? cell_starts.data + place_photos[place] : nullptr};
  }
};

struct Signatures {
  Span<int16_t> lanes;  // [count][kWordParts][words]
  int count = 0, words = 0;
  const int16_t* const* rows = nullptr;  // where each lies, if they are not together in `lanes`

  const int16_t* operator[](size_t i) const {
    return rows != nullptr ? rows[i] : lanes.data + i * kWordParts * words;
  }
};

// An inverted file. For each word, it has 15 of the word's signs from every signature, and a bit
// for whether the signature has that word. A frame reads only the words that it has itself.
struct SignatureIndex {
  std::vector<int16_t> lanes;  // [words][pitch]
  size_t pitch = 0;            // the signatures, in whole vectors
  struct Entry {
    int32_t place;
    double scale;
  };
  std::vector<Entry> entries{};  // for each signature

  // Replaces a signature, or adds the next one within the pitch.
  void set(size_t number, const int16_t* signature, int words, Entry entry);
};

// Whether `starts` climbs from 0 to `total` in steps of `least` to `most`.
bool partitions(Span<int32_t> starts, size_t total, int least, int most);

// Each returns null if the kernels can take its argument, or else what is wrong with it.
const char* check(const Projection& projection);
const char* check(const References& references);
const char* check_tree(Span<uint8_t> codes, Span<int8_t> splits);
const char* check(const Library& library);
const char* check(const Signatures& signatures);

}  // namespace placeprint
