#include "verify/rarity.h"

#include <algorithm>

#include "features/queries.h"
#include "verify/matching.h"

namespace placeprint {

// Rarity is a squared ratio of descriptor distances: to the nearest keypoint elsewhere in the same
// photo, over that to the background.
std::vector<uint8_t> rate_keypoints(const Kernels& kernels, const Stored& place,
                                    const Tree& background) {
  const int count = place.keypoints(), stored = (count + kLeaf - 1) / kLeaf * kLeaf;
  std::vector<uint8_t> traits,
      codes(place.tree.codes, place.tree.codes + place.tree.blocks * kBlockBytes);
  codes.resize(stored / kBlock * kBlockBytes);
  std::vector<int16_t> distances(kLeaf * stored);
  Workspace work;
  for (int first = 0; first < count; first += kLeaf) {
    const int run = std::min(kLeaf, count - first);
    work.forget_queries();
    for (int i = first; i < first + run; ++i) {
      int8_t values[kDimensions];
      read_codes(codes.data(), i, values);
      add_queries(work, values, 1);
    }
    find_rivals(kernels, work, background, run, kWholeTree, {});
    kernels.distances(work.queries.data(), run, codes.data(), stored, distances.data());
    for (int i = 0; i < run; ++i) {
      const Pose own{place.poses[first + i]};
      const float reach = std::max(20.0f, 4 * own.sigma());
      const int rival = std::max<int>(work.rival[i], 1);
      int nearest = rival;
      for (int j = 0; j < count; ++j) {
        if (distances[i * stored + j] >= nearest || place.photos[j] != place.photos[first + i])
          continue;
        const float x = Pose{place.poses[j]}.x() - own.x(), y = Pose{place.poses[j]}.y() - own.y();
        if (x * x + y * y > reach * reach) nearest = std::max<int>(distances[i * stored + j], 0);
      }
      traits.push_back(static_cast<uint8_t>(int64_t{127} * nearest * nearest / (rival * rival)));
    }
  }
  return traits;
}

}  // namespace placeprint
