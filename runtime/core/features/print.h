// Finding print in a picture.
#pragma once

#include <vector>

#include "data/workspace.h"

namespace placeprint {

// Which cells of a picture hold print: fine marks of one tone on a background of another, such as
// text or a bar code. Signs of one series differ in only a little of their print, so a mismatch
// there counts for more than elsewhere.
struct PrintMap {
  static constexpr int kCell = 16;
  explicit PrintMap(const Plane& picture);

  int columns, rows;
  std::vector<uint8_t> cells;
};

}  // namespace placeprint
