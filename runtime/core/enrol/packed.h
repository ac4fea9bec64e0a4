// Keypoints packed as one place of a library, in memory of their own.
#pragma once

#include "enrol/keypoints.h"

namespace placeprint {

struct PackedPlace {
  // Returns the photo's number.
  int add_photo(const int16_t* size, Span<uint16_t> edge_map = {}, Span<uint16_t> cells = {});
  struct Row {
    uint32_t pose;
    uint8_t photo, traits, sightings;
  };
  // Adds a kd-tree: first that of the upright keypoints and then, perhaps, that of the turning
  // ones. `values` is [rows][kDimensions]. Returns the row that each stored keypoint came from.
  std::vector<int32_t> add_tree(const int8_t* values, std::vector<Row> rows, bool turning);
  // The same from a projected set for each photo, after the keypoints of a trained place, if given.
  std::vector<int32_t> add_tree(const std::vector<KeypointSet>& by_photo, bool turning,
                                const Stored* trained = nullptr);
  // For each photo, the keypoints of one tree that did not come from a trained place.
  std::vector<KeypointSet> unpacked(bool turning) const;

  int photo_count() const { return static_cast<int>(sizes.size() / 2); }
  Stored stored() const;
  // Null, or what is wrong with arrays that were read from a file.
  const char* check(const Network& network) const;

  std::vector<uint8_t> codes;
  std::vector<int8_t> splits;
  std::vector<uint32_t> poses;
  std::vector<uint8_t> photos, traits;
  std::vector<uint8_t> sightings;  // 0 for a trained keypoint, and for a repeat that fills a block
  std::vector<int16_t> sizes;
  std::vector<uint16_t> edge_cells, cell_words;
  std::vector<int32_t> edge_starts{0}, cell_starts{0};
  int32_t turning_blocks = 0;
};

}  // namespace placeprint
