// The engine's stages, run on stored keypoints instead of a frame's.
#pragma once

#include "enrol/packed.h"
#include "shortlist/similarity.h"

namespace placeprint {

using Signature = std::vector<int16_t>;  // [kWordParts][words]

struct OfflineMatcher {
  const Model& model;
  const Kernels& kernels;
  References words;
  Workspace work{};

  // The best `count` of a projected set become the queries, as if a picture of `size` gave them.
  void show(const KeypointSet& set, size_t count, const int16_t* size);
  // Likewise, an even sample of a library's place. They have no positions, and so cannot `match`.
  void show(const Stored& place, int count);
  // The signature of the queries, each assigned to its `assignments` nearest words. That is 1 for a
  // stored signature, and the model's setting for a frame's.
  Signature sign(int assignments);
  // The signature of a whole set. A keypoint counts once for each sighting, as it does in training.
  Signature sign(const KeypointSet& set);
  Fit match(const Stored& place);
  // The evidence of a quick match on the first queries.
  float screen(const Stored& place);
  // Gives each keypoint of a photo's projected set its rarity. Returns the set as a place.
  PackedPlace rate(KeypointSet& set, const int16_t* size) const;
};

}  // namespace placeprint
