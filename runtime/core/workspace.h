// Everything that one call changes. Buffers only grow, so a reused workspace allocates nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "index.h"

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
  ~Scratch() { delete[] lines_; }

  int16_t* reserve(size_t size) {
    if (const size_t needed = size / 32 + 1; needed > count_) {
      Line* larger = new Line[needed];
      delete[] lines_;
      lines_ = larger;
      count_ = needed;
    }
    return reinterpret_cast<int16_t*>(lines_);
  }

 private:
  struct alignas(64) Line {
    int16_t values[32];
  };
  Line* lines_ = nullptr;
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
};

// A refined extremum of the difference of Gaussians, in its octave's pixels.
struct Extremum {
  float x, y, sigma;
  int16_t octave, layer;
  int16_t priority;
};

// In the working picture's pixels, with the angle in radians from +x towards +y.
struct Keypoint {
  float x, y, sigma, angle;
};

// A projected descriptor, laid out for the distance kernel.
struct Query {
  int8_t weights[2 * kDimensions];  // each pair of values twice
  int16_t base;                     // the part of a distance that depends on the query alone

  int value(int dimension) const { return weights[dimension / 2 * 4 + dimension % 2]; }
};

// Matches between a frame and one place, as columns padded to a whole number of vectors.
struct Matches {
  std::vector<float> from_x, from_y, to_x, to_y, zoom, turn_cos, turn_sin, photo, weight;
  std::vector<int32_t> query, keypoint;
  int count = 0;
};

// How well one place explains a frame. Positions are in the working picture's pixels.
struct Verdict {
  float evidence;              // the worth of the matches that agree with one view of the place
  float centre[2], spread[2];  // the inliers' mean and standard deviation
  float outline[8];            // the photo's corners, clockwise from its top left
};

struct Workspace {
  // The picture and its keypoints.
  Scratch picture_memory, pyramid_memory, rows;
  std::vector<int32_t> first_taps;
  std::vector<int16_t> tap_weights;
  std::vector<uint8_t> packed_row;
  Plane picture;
  std::vector<Octave> octaves;
  std::vector<Extremum> extrema, reordered;
  std::vector<Keypoint> keypoints;
  std::vector<uint8_t> descriptors;  // [keypoints][kSiftSize]
  std::vector<Query> queries;

  // What the references make of the first `measured` queries.
  int measured = 0;
  std::vector<int16_t> distances;  // [queries of the last batch][references]
  std::vector<int16_t> tallies;    // [kProfileSize][chosen references]
  std::vector<int32_t> residuals;  // [words][kDimensions]
  std::vector<int32_t> word_counts;

  // Matching.
  std::vector<int16_t> rival;  // each query's distance to the background
  std::vector<int16_t> nearest_distance;
  std::vector<int32_t> nearest;
  std::vector<uint16_t> routes;
  Matches matches;
  std::vector<uint64_t> order;
  std::vector<float> support;
  std::vector<uint8_t> taken;
  std::vector<int32_t> trial, kept;  // inliers, as indexes of matches
  std::vector<int32_t> inliers;      // of the last verdict, as indexes of queries

  void forget_keypoints() {
    extrema.clear();
    measured = 0;
    keypoints.clear();
    descriptors.clear();
    queries.clear();
    rival.clear();
  }
};

}  // namespace placeprint
