// One byte for each stored keypoint: how unique it is within its photo, and whether it lies on
// print.
#pragma once

#include <cstdint>

namespace placeprint {

struct Traits {
  static constexpr int kPrinted = 128;
  uint8_t bits;

  // From 0, for one of many identical windows, to 1 for something that the photo shows once.
  float rarity() const { return static_cast<float>(bits & 127) / 127; }
  bool printed() const { return bits & kPrinted; }
};

}  // namespace placeprint
