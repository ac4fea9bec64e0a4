// Comparing a stored photo's edge map with the frame, as a pose lays the two over each other.
//
// Each cell agrees with the photo, contradicts it, or is blank. Something in front of the place
// gives a patch of contradiction that touches the photo's border (a "cover"). A different digit, or
// a different painting in the same picture frame, gives an enclosed patch (an "island").
#pragma once

#include "format/measurements.h"
#include "kernels/kernels.h"

namespace placeprint {

// Its methods return false when they were stopped.
class EdgeComparer {
 public:
  // The packed edge map of a photo, from the workspace that holds its pyramid.
  std::vector<uint16_t> map_of(const Kernels& kernels, const Workspace& work);

  // `warp` leads from the photo to the workspace's picture, and enlarges the part in view by
  // `zoom`. A photo with no map measures nothing.
  bool compare(const Kernels& kernels, const Workspace& work, const Stored& place, int photo,
               const Warp& warp, float zoom, Measurements& out, const Stop& stop);

 private:
  enum State : uint8_t { kOutside = 0, kInView = 1, kDiffers = 2, kVisited = 4 };
  static constexpr int kPitch = EdgeGrid::kAcross + 2;  // leaves two cells around the grid

  struct Cell {
    int at;  // in the padded grid
    EdgeCell stored, seen;
    float alike;  // the cosine between their directions
    bool central;
  };

  bool sample(const Kernels& kernels, const Workspace& work, const EdgeGrid& grid, const Warp& warp,
              float zoom, const Stop& stop);
  void list_visible(const Plane& picture, const EdgeGrid& grid, const Warp& warp,
                    const uint16_t* stored);
  void correlate(float typical, Measurements& out) const;
  float classify(float typical, Measurements& out);
  void find_replaced(Measurements& out);
  void find_patches(float edged, Measurements& out);

  Workspace warped_;
  std::vector<EdgeCell> seen_;
  std::vector<Cell> cells_;  // those in view
  std::vector<int> patch_;
  std::array<uint8_t, kPitch * kPitch> states_;
  std::array<float, kPitch * kPitch> contradiction_, gained_, lost_;
};

}  // namespace placeprint
