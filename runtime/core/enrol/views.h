// The keypoints of a photo and of its synthetic views. None of this depends on a model.
#pragma once

#include <array>
#include <string>

#include "enrol/keypoints.h"

namespace placeprint {

enum Kind {
  kUpright,     // extractor 2
  kOwnAngles,   // extractor 2, for a frame that is turned
  kExtractor1,  // only if it was taught to a model of format 1
  kKinds
};

// Positions are in the photo's working picture.
struct PhotoViews {
  // `views` is the number of synthetic ones, and fewer are a prefix of more. With `details`, a
  // photo of twice its working size also gives keypoints that are too fine for that size.
  PhotoViews(const Kernels& kernels, Workspace& work, const Frame& frame, const FramePlan& size,
             int views, uint64_t seed, int extractor, bool details);

  std::array<std::vector<KeypointSet>, kKinds> views;  // the photo itself comes first
  KeypointSet details;
  std::vector<uint16_t> edge_map;  // a thin strip has none
};

constexpr int kTaughtSide = 640;  // of a taught photo's working picture, as a stored pose expects

// What is kept of a taught photo: its views, merged.
struct TaughtPhoto {
  int16_t size[2];
  std::array<KeypointSet, kKinds> keypoints;
  std::vector<uint16_t> edge_map{};  // or none
  std::vector<uint16_t> cells{};     // as `StoredCells` reads them, or none
  uint32_t network = 0;              // the checksum of the one that made them

  // None, if they are another network's.
  Span<uint16_t> cells_for(const Network& own) const;

  // The keypoints for a model with this extractor. If extractor 1's are missing, those of extractor
  // 2 at their own angles are similar enough to stand in.
  const KeypointSet& main_keypoints(int extractor) const {
    if (extractor > 1) return keypoints[kUpright];
    return keypoints[keypoints[kExtractor1].size() > 0 ? kExtractor1 : kOwnAngles];
  }

  // The upright picture that it was taught from. Early lessons do not record it, and have 0 x 0.
  struct Original {
    int32_t width = 0, height = 0;
    std::string name{};  // or empty
  } original{};
};

TaughtPhoto describe_taught(const Kernels& kernels, Workspace& work, const Frame& frame,
                            int extractor, const Network& network);

}  // namespace placeprint
