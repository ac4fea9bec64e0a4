#include "model/edge_map.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

// Closer together near 0, where the values of textured cells lie.
constexpr float kDirections[8] = {-0.9f, -0.56f, -0.29f, -0.09f, 0.09f, 0.29f, 0.56f, 0.9f};
constexpr float kLeastStrength = 0.35f;

float strength_of(int code) { return kLeastStrength * kPowersOfTwo[code * kOctaveSteps / 2]; }

}  // namespace

EdgeGrid::EdgeGrid(const int16_t* size) {
  const int longest = std::max(size[0], size[1]);
  side = static_cast<float>(longest) / kAcross;
  columns = std::max(size[0] * kAcross / longest - 2, 0);
  rows = std::max(size[1] * kAcross / longest - 2, 0);
  left = (static_cast<float>(size[0] - 1) - side * static_cast<float>(columns)) / 2;
  top = (static_cast<float>(size[1] - 1) - side * static_cast<float>(rows)) / 2;
}

uint16_t pack_cell(const EdgeCell& cell) {
  int strength = 0;
  while (strength < 15 && 2 * cell.strength > strength_of(strength) + strength_of(strength + 1))
    ++strength;
  int bits = strength << 12;
  for (int i = 0; i < 4; ++i) {
    int code = 0;
    while (code < 7 && 2 * cell.direction[i] > kDirections[code] + kDirections[code + 1]) ++code;
    bits |= code << 3 * i;
  }
  return static_cast<uint16_t>(bits);
}

EdgeCell unpack_cell(uint16_t bits) {
  return {strength_of(bits >> 12),
          {kDirections[bits & 7], kDirections[bits >> 3 & 7], kDirections[bits >> 6 & 7],
           kDirections[bits >> 9 & 7]}};
}

}  // namespace placeprint
