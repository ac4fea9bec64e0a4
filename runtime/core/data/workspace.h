// Everything that one call changes. Buffers only grow, so a reused workspace allocates nothing.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/warp.h"
#include "data/packing.h"

namespace placeprint {

constexpr int kIntervals = 3;  // scales searched in an octave
constexpr int kLayers = kIntervals + 3;
constexpr int kPixelBits = 6;  // fractional bits of a pixel: the sum of two still fits 16 bits
constexpr int kMaxQueries = 1 << 14;

// 16-bit scratch memory that starts on a cache line. It is left unfilled, so that a page costs
// nothing until a kernel, which can be stopped, first writes to it.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { delete[] values_; }

  // It is aligned by hand, since glibc cannot reuse the holes that aligned allocations leave.
  int16_t* reserve(size_t size) {
    constexpr size_t kLine = 32;  // values
    if (const size_t needed = (size / kLine + 2) * kLine; needed > count_) {
      delete[] std::exchange(values_, nullptr);  // first, so that the two are never held together
      count_ = 0;
      values_ = new int16_t[needed];
      count_ = needed;
    }
    return values_ + (0 - reinterpret_cast<uintptr_t>(values_) / sizeof(int16_t)) % kLine;
  }

 private:
  int16_t* values_ = nullptr;
  size_t count_ = 0;
};

// A grey picture in fixed point. Rows are padded to a whole number of vectors.
struct Plane {
  int16_t* pixels = nullptr;
  int width = 0, height = 0, stride = 0;

  int16_t* row(int y) const { return pixels + static_cast<ptrdiff_t>(y) * stride; }
};

struct Octave {
  Plane layers[kLayers];
  float zoom = 1, offset = 0;  // its pixel x lies at x * zoom + offset in the picture
};

// A refined extremum of the difference of Gaussians, in its octave's pixels.
struct Extremum {
  float x, y, sigma;
  int16_t octave, layer;
  int16_t strength, priority;  // before and after the penalty for better extrema nearby
};

// Which octaves are searched. The coarse ones cost a quarter of the finest, which can follow.
enum class Octaves {
  kChained,  // all, each made from the one before: extractor 1, and plain SIFT
  kCoarse,   // all but the finest, from the halved picture
  kFinest,   // the one that kCoarse left out
};

// The rotation and mirroring that the place is assumed to have in the frame. Descriptors are turned
// and flipped to undo it.
struct Aspect {
  static constexpr int kOwnAngle = -1;  // each keypoint's dominant gradient

  int angle = 0;     // in steps, under a quarter turn: what descriptors are sampled at
  int quarters = 0;  // further quarter turns, which only reorder a descriptor
  bool mirrored = false;
};

// A square of the stored photo, mapped into the picture: its centre, and the vectors that one sigma
// along each of its sides maps to.
struct Patch {
  float x, y, across_x, across_y, down_x, down_y;
};

// The gradients in one cell of an edge map, which has so many samples along a side.
constexpr int kEdgeSamples = 4;
struct EdgeCell {
  float strength;  // their mean length, in grey levels a sample
  // Their mean, and the mean with each angle doubled, which is the same for both sides of a line.
  // Both are over the strength.
  float direction[4];
};

// A projected descriptor, laid out for the distance kernel.
struct Query {
  int8_t weights[2 * kDimensions];  // each pair of values twice
  int16_t base;                     // the part of a distance that depends on the query alone

  int value(int dimension) const { return weights[dimension / 2 * 4 + dimension % 2]; }
};

// A query during a kd-tree search, with the distance across splits that it may still spend.
struct Descending {
  int32_t bits;  // what is left of its allowance, times kMaxQueries, plus its index

  int query() const { return bits & (kMaxQueries - 1); }
  bool allowed() const { return bits >= 0; }
  Descending less(int distance) const { return {bits - distance * kMaxQueries}; }
};

// The best map from one of a place's photos to the picture.
struct Fit {
  float evidence = 0;  // the summed weight of its inliers
  int photo = 0;
  Warp warp{}, affine{};
};

struct Workspace {
  // The picture and its keypoints.
  Scratch picture_memory, pyramid_memory, rows;
  std::vector<int32_t> first_taps;
  std::vector<int16_t> tap_weights;
  std::vector<uint8_t> packed_row;
  Plane picture;
  std::vector<Octave> octaves;
  bool chained = true;
  int first_octave = 0;  // that has been built
  Aspect aspect;
  std::vector<Extremum> extrema, reordered;
  std::vector<Keypoint> keypoints;
  std::vector<uint8_t> descriptors;  // [keypoints][kSiftSize]
  std::vector<Query> queries;

  // The distances to the references, and their sums, for the first `measured` queries.
  int measured = 0;
  std::vector<int16_t> distances;  // [queries of the last batch][references]
  std::vector<int16_t> tallies;    // [kProfileSize][chosen references]
  std::vector<int32_t> residuals;  // [words][kDimensions]
  std::vector<int32_t> word_counts;

  // Matching.
  std::vector<int16_t> rival;  // each query's distance to the background
  std::vector<int16_t> nearest_distance;
  std::vector<int32_t> nearest;
  std::vector<float> likeness;  // of each query's match: from 0 at the ratio test's limit to 2
  // The summed likeness of the matches to each stored keypoint; 0 between uses.
  std::vector<float> claims;
  std::vector<Descending> routes;
  Matches matches;
  std::vector<uint64_t> order, spare_order;
  std::vector<float> support;
  std::vector<uint8_t> taken;
  std::vector<int32_t> trial, kept;  // inliers, as indexes of matches

  // The pyramid's layer number `level`, counted through all octaves, or the nearest that is built.
  std::pair<const Octave&, const Plane&> layer_at(int level) const {
    const int index =
        std::clamp(level / kIntervals, first_octave, static_cast<int>(octaves.size()) - 1);
    const Octave& octave = octaves[index];
    return {octave, octave.layers[std::clamp(level - index * kIntervals, 0, kLayers - 1)]};
  }

  void forget_queries() {
    measured = 0;
    queries.clear();
    rival.clear();
  }
  void forget_descriptors() {
    forget_queries();
    keypoints.clear();
    descriptors.clear();
  }
  void forget_keypoints() {
    forget_descriptors();
    extrema.clear();
  }
};

}  // namespace placeprint
