// What is kept of a taught photo. None of it depends on a model.
#pragma once

#include <array>

#include "enrol/keypoints.h"

namespace placeprint {

// A model reads the kinds of its own extractor only, so a photo keeps them all.
enum Kind {
  kUpright,     // extractor 2
  kOwnAngles,   // extractor 2, for a frame that is turned
  kExtractor1,  // for a model of format 1
  kKinds
};

constexpr int kTaughtSide = 640;  // of a taught photo's working picture, as a stored pose expects

struct TaughtPhoto {
  int16_t size[2];
  std::array<KeypointSet, kKinds> keypoints;
  std::vector<uint16_t> edge_map{};  // or none
};

// Finds the keypoints of the photo, and of views of it from nearer, further and aside.
TaughtPhoto describe_views(const Kernels& kernels, Workspace& work, const Frame& frame);

}  // namespace placeprint
