// A photo's edge map: the strength and direction of its edges in a coarse grid of cells. Keypoints
// are sparse, and a large digit has almost none, but the grid covers the whole photo.
#pragma once

#include "data/workspace.h"

namespace placeprint {

// Where the cells lie in a photo. A margin of one cell is left out, since a frame shows the
// object's own outline there and the photo does not.
struct EdgeGrid {
  static constexpr int kAcross = 40;  // cells along the photo's long side, with the margins
  static constexpr int kMostCells = kAcross * kAcross;

  explicit EdgeGrid(const int16_t* photo_size);

  int cells() const { return columns * rows; }
  // From a position in cells, with (0, 0) at the grid's top left corner, to the photo's pixels.
  Warp to_photo() const { return Warp::plain(side, left, side, top); }

  float side;  // of a cell, in the photo's pixels
  int columns, rows;
  float left, top;
};

// A stored cell is 16 bits: the four values of its direction in 3 bits each, from the lowest bit,
// and then its strength on a log scale, in steps of the square root of 2.
uint16_t pack_cell(const EdgeCell& cell);

// Closer together near 0, where the values of textured cells lie.
constexpr float kDirections[8] = {-0.9f, -0.56f, -0.29f, -0.09f, 0.09f, 0.29f, 0.56f, 0.9f};
inline float strength_of(int code) { return 0.35f * kPowersOfTwo[code * kOctaveSteps / 2]; }

inline EdgeCell unpack_cell(uint16_t bits) {
  return {strength_of(bits >> 12),
          {kDirections[bits & 7], kDirections[bits >> 3 & 7], kDirections[bits >> 6 & 7],
           kDirections[bits >> 9 & 7]}};
}

}  // namespace placeprint
