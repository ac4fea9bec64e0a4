// The core's interface: the same kernels, compiled once for each form of the SIMD layer.
// Those that return bool return false when they were stopped.
#pragma once

#include <vector>

#include "frame.h"
#include "index.h"
#include "stop.h"
#include "workspace.h"

namespace placeprint {

// A margin that no difference of values exceeds, which makes a kd-tree search exhaustive.
constexpr int kWholeTree = 256;

struct Kernels {
  const char* name;

  // The frame, grey and resized, becomes the workspace's picture.
  bool (*shrink)(Workspace&, const Frame&, const FramePlan&, const Stop&);
  // Builds the picture's pyramid, and lists its extrema in order of priority.
  bool (*detect)(Workspace&, const Stop&);
  // Describes further extrema until there are `count` keypoints.
  bool (*describe)(Workspace&, int count, const Stop&);
  // [count][kSiftSize] to [count][kDimensions].
  void (*project)(const Projection&, const uint8_t* descriptors, size_t count, int8_t* projected);
  // Takes the queries that are new since the last call into the profiles and the residuals, each
  // query into its `assignments` nearest words.
  bool (*measure)(Workspace&, const References&, int assignments, const Stop&);
  // The likeness of a signature, [words][kWordParts], to each of the stored ones.
  bool (*compare)(const Signatures&, const int16_t* signature, int32_t* likeness, const Stop&);
  // For queries [first, end), lowers nearest_distance and sets nearest where the tree holds
  // something nearer. Both sides of a cut are searched for a query within `margin` of it.
  bool (*search)(Workspace&, const Tree&, int first, int end, int margin, const Stop&);
  // Fits the workspace's matches to one photo of the place, and fills its inliers.
  bool (*fit)(Workspace&, const Library&, int place, Verdict&, const Stop&);
};

// The forms that this processor can run, fastest first. The last is the portable one.
const std::vector<const Kernels*>& available_kernels();

}  // namespace placeprint
