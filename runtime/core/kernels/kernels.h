// The core's interface: the same kernels, compiled once for each form of the SIMD layer.
// Those that return bool return false when they were stopped.
#pragma once

#include "base/frame.h"
#include "base/stop.h"
#include "data/edge_map.h"
#include "data/network.h"
#include "data/parts.h"
#include "data/workspace.h"

namespace placeprint {

// The margin that makes a kd-tree search exhaustive.
constexpr int kWholeTree = 256;

// First and second derivatives, by sigmas along a patch's sides.
struct Blob {
  float x, y, xx, xy, yy;
};

struct Flow {
  float x, y;        // where the patch was found
  float xx, xy, yy;  // the inverse of its covariance, or all 0 for a blank patch
  float correlation;
};

struct Kernels {
  const char* name;

  // The frame, grey and resized, becomes the workspace's picture.
  bool (*shrink)(Workspace&, const Frame&, const FramePlan&, const Stop&);
  // The workspace's picture becomes `source` as seen through a map into it.
  bool (*resample)(Workspace&, const Plane& source, const Warp&, const FramePlan&, const Stop&);
  // Builds the picture's pyramid, and lists its extrema in order of priority. Those that have been
  // described stay in front when the finest octave is added.
  bool (*detect)(Workspace&, Octaves, const Stop&);
  // Describes further extrema, at the angle of the workspace's aspect, until there are `count`.
  bool (*describe)(Workspace&, int count, const Stop&);
  // Describes a patch of the pyramid's own picture, whether or not an extremum lies there.
  void (*describe_patch)(const Workspace&, const Patch&, uint8_t* descriptor);
  // [count][kSiftSize] to [count][kDimensions].
  void (*project)(const Projection&, const uint8_t* descriptors, size_t count, int8_t* projected);
  // [count][stored] distances from queries to blocks of keypoints that fill whole leaves.
  void (*distances)(const Query*, int count, const uint8_t* codes, int stored, int16_t* out);
  // Adds the queries that are new since the last call to the profiles and the residuals. Each query
  // is assigned to its `assignments` nearest words.
  bool (*measure)(Workspace&, const References&, int assignments, const Stop&);
  // The similarity of two signatures, [kWordParts][words] each.
  int32_t (*compare)(const int16_t*, const int16_t*, int words);
  // A rough similarity of one to each of an index's. `sums` has room for its pitch.
  bool (*sift_index)(const SignatureIndex&, const int16_t*, int words, int16_t* sums, const Stop&);
  // For queries [first, end), lowers nearest_distance and sets nearest where the tree holds
  // something nearer. Both sides of a cut are searched for a query within about `margin` of it.
  bool (*search)(Workspace&, const Tree&, int first, int end, int margin, const Stop&);
  // Fits the workspace's matches to one photo of a place of so many keypoints, and leaves the
  // inliers in `kept`.
  bool (*fit)(Workspace&, int keypoints, Fit&, const Stop&);
  // Each pixel of the target becomes the mean of a square of four.
  void (*halve)(const Plane& source, const Plane& target);
  // The slope and curvature of the difference of Gaussians at a patch whose sides are one sigma.
  Blob (*blob_at)(const Plane&, const Patch&);
  // Finds a patch of one picture in another, starting from (x, y). The patch's side vectors are
  // those of one pixel of the second picture.
  Flow (*follow_patch)(const Plane& before, const Patch&, const Plane& now, float x, float y);
  // The cells of an edge map, row by row, from a picture that has been resampled to its grid.
  void (*pool_edges)(const Plane&, int columns, int rows, EdgeCell* cells);
  // Describes each cell of a picture whose sides are multiples of kCoarsest. It may brighten it.
  bool (*run_network)(const Network&, const Plane& picture, CellField&, const Stop&);
  // Matches queries to blocks of stored cells that fill whole leaves, up to kStoredCells.
  void (*mutual_nearest)(Span<Query>, const uint8_t* codes, int stored, CellMatch* matches);
};

// The forms that this processor can run, fastest first. The last is the portable one.
Span<const Kernels*> available_kernels();

}  // namespace placeprint
