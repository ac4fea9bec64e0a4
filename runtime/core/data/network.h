// The small network, which describes each cell of 8 x 8 pixels, and what it makes of a picture.
#pragma once

#include "data/workspace.h"

namespace placeprint {

constexpr int kCellSide = 8, kCoarsest = 16;  // pixels: of a cell, and of the deepest layers' step
constexpr float kFirstCell = 0.5f;            // the centre of the first cell, across and down
constexpr int kCellOutputs = 64;              // of the last layer: a descriptor, a worth, and spare
constexpr int kCellLength = 160;              // of a cell's descriptor
constexpr int kFrameCells = 512, kStoredCells = 320;  // the best, of a frame and of a photo
constexpr int kMostActive = 127;                      // a layer's outputs are clipped to 0 and this

// A convolution with 4-bit weights. Its sums wrap at 16 bits, which trained weights never reach.
struct Layer {
  int inputs, outputs, size, stride;
  // The earlier layer whose outputs are concatenated with the previous layer's, upsampled; or -1.
  int joined;
  // For each block of 16 outputs, rows as in a block of keypoints. Code c stands for c - 8.
  const uint8_t* codes;
  std::vector<int16_t> factors, biases;  // an output is its sum * factor / 32768 + bias

  int rows() const { return size * size * inputs / 4; }
};

struct Network {
  std::vector<Layer> layers;  // or none
  References codebook;        // of the cells' signatures
  uint32_t checksum = 0;      // which tells one network from another

  explicit operator bool() const { return !layers.empty(); }
};

// The cells of one picture, row by row.
struct CellField {
  int columns = 0, rows = 0;
  std::vector<int8_t> descriptors;  // [cells][kDimensions]
  std::vector<int16_t> worths;      // higher for a cell that is likelier to be matched rightly
  std::vector<int16_t> levels;      // the network's input, with a margin
  Scratch layers[3], weights;
};

// For one stored cell: its nearest query, and whether no stored cell is nearer to that query.
struct CellMatch {
  int16_t query, distance;
  bool mutual;
};

}  // namespace placeprint
