// What a stored keypoint's match proves: how rare its like is in its photo, and whether it is
// print.
#pragma once

#include <cstdint>

namespace placeprint {

struct Traits {
  static constexpr int kPrinted = 128;
  uint8_t bits;

  // From 0, for one of many like windows, to 1 for a thing that the photo shows once.
  float rarity() const { return static_cast<float>(bits & 127) / 127; }
  bool printed() const { return bits & kPrinted; }
};

}  // namespace placeprint
