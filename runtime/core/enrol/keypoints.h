// A photo's keypoints, gathered from several views of it.
#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace placeprint {

struct Sighted {
  Keypoint at;
  int sightings;   // the views that it was found in
  uint8_t traits;  // the bits of a Traits

  // Its priority for being stored, from how often it was detected and from its scale.
  float importance() const;
};

// A keypoint's position, scale and angle after a homography.
Keypoint carried(const Keypoint& keypoint, const Warp& warp);

struct KeypointSet {
  int length = kSiftSize;  // of a descriptor: as sampled, or kDimensions once projected
  std::vector<Sighted> points;
  std::vector<uint8_t> descriptors;  // projected values are stored plus 128

  size_t size() const { return points.size(); }
  const uint8_t* descriptor(size_t i) const { return descriptors.data() + i * length; }
  void add(const Sighted& point, const uint8_t* descriptor);

  // Merges in the keypoints of another view of the same photo. Two detections ("sightings") of one
  // point become one keypoint, with their mean position and descriptor. `slack` is the distance in
  // pixels that is allowed between them beyond the detector's own error.
  void merge(const KeypointSet& other, float slack = 0);
  // The same for another photo of the same view, through the map from that photo into this one.
  void merge_photo(const KeypointSet& photo, const Warp& to_this);
  // The `count` that are most important and rarest, best first. Ties keep their order.
  KeypointSet best(size_t count) const;

  // As a mirror would show a picture of this width. The descriptors are as sampled.
  KeypointSet mirrored(int width, bool upright) const;
  KeypointSet projected(const Kernels& kernels, const Projection& projection) const;
  // Of a projected set: [size][kDimensions], as the kernels take them.
  std::vector<int8_t> values() const;
};

// Merges all the views of one photo.
KeypointSet merged_views(const std::vector<KeypointSet>& views);

}  // namespace placeprint
