// What is kept of a taught photo. None of it depends on a model.
#pragma once

#include <array>

#include "enrol/keypoints.h"

namespace placeprint {

enum Kind {
  kUpright,     // extractor 2
  kOwnAngles,   // extractor 2, for a frame that is turned
  kExtractor1,  // only if it was taught to a model of format 1
  kKinds
};

constexpr int kTaughtSide = 640;  // of a taught photo's working picture, as a stored pose expects

struct TaughtPhoto {
  int16_t size[2];
  std::array<KeypointSet, kKinds> keypoints;
  std::vector<uint16_t> edge_map{};  // or none

  // Those for a model with this extractor. Extractor 1's are much like the turning ones.
  const KeypointSet& main_keypoints(int extractor) const {
    if (extractor > 1) return keypoints[kUpright];
    return keypoints[keypoints[kExtractor1].size() > 0 ? kExtractor1 : kOwnAngles];
  }
};

// Finds the keypoints of the photo, and of views of it from nearer, further and aside.
TaughtPhoto describe_views(const Kernels& kernels, Workspace& work, const Frame& frame,
                           int extractor);

}  // namespace placeprint
