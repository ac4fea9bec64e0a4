#include "data/edge_map.h"

#include <algorithm>
#include <cmath>

namespace placeprint {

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

}  // namespace placeprint
