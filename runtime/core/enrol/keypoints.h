// A photo's keypoints, gathered from several views of it.
#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace placeprint {

struct Sighted {
  Keypoint at;
  int sightings;   // the views that it was found in
  uint8_t traits;  // the bits of a Traits

  // How much it is worth keeping, from how often it was found again.
  float importance() const;
};

// A keypoint as a map carries it into another picture.
Keypoint carried(const Keypoint& keypoint, const Warp& warp);

struct KeypointSet {
  int length = kSiftSize;  // of a descriptor: as sampled, or kDimensions once projected
  std::vector<Sighted> points;
  std::vector<uint8_t> descriptors;  // projected values lie 128 higher

  size_t size() const { return points.size(); }
  const uint8_t* descriptor(size_t i) const { return descriptors.data() + i * length; }
  void add(const Sighted& point, const uint8_t* descriptor);

  // Takes in the keypoints of another view of the same photo. Two sightings of one thing become
  // one keypoint, with their mean position and descriptor. They may lie `slack` pixels further
  // apart than the detector errs.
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

// One keypoint for each thing that the views of one photo show.
KeypointSet merged_views(const std::vector<KeypointSet>& views);

}  // namespace placeprint
