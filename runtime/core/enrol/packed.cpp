#include "enrol/packed.h"

#include <algorithm>

#include "data/stored_cells.h"
#include "data/traits.h"

namespace placeprint {
namespace {

// The keypoints of one of a place's two trees.
std::pair<int, int> run_of(const Stored& place, bool turning) {
  const int upright = place.keypoints() - place.turning_blocks * kBlock;
  return turning ? std::pair(upright, place.keypoints()) : std::pair(0, upright);
}

}  // namespace

int PackedPlace::add_photo(const int16_t* size, Span<uint16_t> edge_map, Span<uint16_t> cells) {
  cell_words.insert(cell_words.end(), cells.begin(), cells.end());
  cell_starts.push_back(static_cast<int32_t>(cell_words.size()));
  edge_cells.insert(edge_cells.end(), edge_map.begin(), edge_map.end());
  edge_starts.push_back(static_cast<int32_t>(edge_cells.size()));
  sizes.insert(sizes.end(), size, size + 2);
  return photo_count() - 1;
}

std::vector<int32_t> PackedPlace::add_tree(const std::vector<KeypointSet>& by_photo, bool turning,
                                           const Stored* trained) {
  std::vector<Row> rows;
  std::vector<int8_t> values;
  if (trained != nullptr)
    for (auto [i, end] = run_of(*trained, turning); i < end; ++i) {
      values.resize(values.size() + kDimensions);
      read_codes(trained->tree.codes, i, &values[values.size() - kDimensions]);
      const uint8_t own = trained->traits != nullptr ? trained->traits[i] : Traits::kPrinted - 1;
      rows.push_back({trained->poses[i], trained->photos[i], own, 0});
    }
  for (size_t photo = 0; photo < by_photo.size(); ++photo) {
    const std::vector<int8_t> own = by_photo[photo].values();
    values.insert(values.end(), own.begin(), own.end());
    for (const Sighted& point : by_photo[photo].points)
      rows.push_back({Pose::of(point.at).bits, static_cast<uint8_t>(photo), point.traits,
                      static_cast<uint8_t>(std::min(point.sightings, 255))});
  }
  return add_tree(values.data(), std::move(rows), turning);
}

std::vector<int32_t> PackedPlace::add_tree(const int8_t* values, std::vector<Row> rows,
                                           bool turning) {
  const size_t room = size_t{kMaxTreeBlocks} * kBlock - poses.size();
  const PackedTree tree({values, std::min(rows.size(), room) * kDimensions});
  const size_t count = poses.size() + tree.order.size();
  // Exactly, since a device may hold thousands of these.
  codes.reserve(codes.size() + tree.codes.size()), poses.reserve(count);
  for (auto* column : {&photos, &traits, &sightings}) column->reserve(count);
  codes.insert(codes.end(), tree.codes.begin(), tree.codes.end());
  splits.insert(splits.end(), tree.splits.begin(), tree.splits.end());
  for (const int32_t number : tree.order) {
    Row& row = rows[number];
    poses.push_back(row.pose), photos.push_back(row.photo), traits.push_back(row.traits);
    sightings.push_back(row.sightings);
    row.sightings = 0;
  }
  if (turning) turning_blocks = tree.tree().blocks;
  return tree.order;
}

std::vector<KeypointSet> PackedPlace::unpacked(bool turning) const {
  std::vector<KeypointSet> by_photo(photo_count(), {kDimensions, {}, {}});
  for (auto [i, end] = run_of(stored(), turning); i < end; ++i) {
    if (sightings[i] == 0) continue;
    uint8_t descriptor[kDimensions];
    read_codes(codes.data(), i, reinterpret_cast<int8_t*>(descriptor));
    for (uint8_t& value : descriptor) value ^= 128;
    by_photo[photos[i]].add({Pose{poses[i]}.keypoint(), sightings[i], traits[i]}, descriptor);
  }
  return by_photo;
}

Stored PackedPlace::stored() const {
  return {{codes.data(), splits.data(), static_cast<int>(poses.size() / kBlock)},
          poses.data(),
          photos.data(),
          sizes.data(),
          traits.data(),
          photo_count(),
          turning_blocks,
          edge_cells.data(),
          edge_starts.data(),
          cell_words.data(),
          cell_starts.data()};
}

const char* PackedPlace::check(const Network& network) const {
  if (const char* cause =
          StoredCells::check(network, span_of(cell_starts), photo_count(), cell_words.size()))
    return cause;
  if (traits.size() != poses.size() || sightings.size() != poses.size() || edge_starts.empty())
    return "the keypoints' arrays differ in length";
  const int32_t blocks[] = {0, static_cast<int32_t>(poses.size() / kBlock)},
                counts[] = {0, photo_count()};
  return placeprint::check(Library{span_of(codes),
                                   span_of(splits),
                                   span_of(poses),
                                   span_of(photos),
                                   {blocks, 2},
                                   {counts, 2},
                                   span_of(sizes),
                                   span_of(traits),
                                   {&turning_blocks, 1},
                                   span_of(edge_cells),
                                   span_of(edge_starts)});
}

}  // namespace placeprint
