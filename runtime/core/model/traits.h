// What a stored keypoint's match proves: how rare its like is in its photo, and whether it is
// print.
#pragma once

#include <vector>

#include "kernels.h"

namespace placeprint {

struct Traits {
  static constexpr int kPrinted = 128;
  uint8_t bits;

  // From 0, for one of many like windows, to 1 for a thing that the photo shows once.
  float rarity() const { return static_cast<float>(bits & 127) / 127; }
  bool printed() const { return bits & kPrinted; }
};

// The rarity of each keypoint of a place, as the bits of its traits.
std::vector<uint8_t> rate_keypoints(const Kernels& kernels, const Stored& place,
                                    const Tree& background);

// Which cells of a picture hold print: fine marks of one tone on a ground of another, such as text
// or a code. Signs of one series share all but some of it, so it has to agree throughout.
struct PrintMap {
  static constexpr int kCell = 16;
  explicit PrintMap(const Plane& picture);

  int columns, rows;
  std::vector<uint8_t> cells;
};

}  // namespace placeprint
