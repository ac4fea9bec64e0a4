// Keypoints packed as one place of a library, in memory of their own.
#pragma once

#include "enrol/keypoints.h"

namespace placeprint {

class PackedPlace {
 public:
  // Starts from a trained place's keypoints and photos.
  void add(const Stored& trained);
  // Returns the photo's number.
  int add_photo(const int16_t* size, Span<uint16_t> edge_map = {});
  void add(const KeypointSet& projected, int photo);
  // Builds the kd-tree. Nothing can be added after that.
  void pack();
  // After that, rates the keypoints, which must be those of `set` alone, and tells `set` too.
  void rate(const Kernels& kernels, const Tree& background, KeypointSet& set);

  int photos() const { return static_cast<int>(sizes_.size() / 2); }
  Stored stored() const {
    return {tree_.tree(),
            poses_.data(),
            photos_.data(),
            sizes_.data(),
            traits_.data(),
            photos(),
            0,
            edge_cells_.data(),
            edge_starts_.data()};
  }

 private:
  std::vector<int8_t> values_;
  PackedTree tree_;
  std::vector<uint32_t> poses_;
  std::vector<uint8_t> photos_, traits_;
  std::vector<int16_t> sizes_;
  std::vector<uint16_t> edge_cells_;
  std::vector<int32_t> edge_starts_{0};
};

}  // namespace placeprint
