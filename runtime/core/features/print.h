// Finding print in a picture.
#pragma once

#include <vector>

#include "data/workspace.h"

namespace placeprint {

// Which cells of a picture hold print: fine marks of one tone on a ground of another, such as text
// or a code. Signs of one series share all but some of it, so it has to agree throughout.
struct PrintMap {
  static constexpr int kCell = 16;
  explicit PrintMap(const Plane& picture);

  int columns, rows;
  std::vector<uint8_t> cells;
};

}  // namespace placeprint
