#include "enrol/packed.h"

#include "data/traits.h"
#include "verify/rarity.h"

namespace placeprint {
namespace {

template <typename T>
void reorder(std::vector<T>& values, const std::vector<int32_t>& order) {
  std::vector<T> ordered;
  ordered.reserve(order.size());
  for (const int32_t row : order) ordered.push_back(values[row]);
  values.swap(ordered);
}

}  // namespace

void PackedPlace::add(const Stored& trained) {
  for (int photo = 0; photo < trained.photo_count; ++photo)
    add_photo(trained.photo_sizes + 2 * photo, trained.edge_map(photo));
  for (int i = 0; i < trained.keypoints(); ++i) {
    values_.resize(values_.size() + kDimensions);
    read_codes(trained.tree.codes, i, &values_[values_.size() - kDimensions]);
    poses_.push_back(trained.poses[i]);
    photos_.push_back(trained.photos[i]);
    traits_.push_back(trained.traits != nullptr ? trained.traits[i] : Traits::kPrinted - 1);
  }
}

int PackedPlace::add_photo(const int16_t* size, Span<uint16_t> edge_map) {
  edge_cells_.insert(edge_cells_.end(), edge_map.begin(), edge_map.end());
  edge_starts_.push_back(static_cast<int32_t>(edge_cells_.size()));
  sizes_.insert(sizes_.end(), size, size + 2);
  return photos() - 1;
}

void PackedPlace::add(const KeypointSet& projected, int photo) {
  const std::vector<int8_t> values = projected.values();
  values_.insert(values_.end(), values.begin(), values.end());
  for (const Sighted& point : projected.points) {
    poses_.push_back(Pose::of(point.at).bits);
    photos_.push_back(static_cast<uint8_t>(photo));
    traits_.push_back(point.traits);
  }
}

void PackedPlace::pack() {
  values_.resize(std::min(values_.size(), size_t{kMaxTreeBlocks} * kBlock * kDimensions));
  tree_ = PackedTree(span_of(values_));
  values_ = std::vector<int8_t>();
  reorder(poses_, tree_.order);
  reorder(photos_, tree_.order);
  reorder(traits_, tree_.order);
}

void PackedPlace::rate(const Kernels& kernels, const Tree& background, KeypointSet& set) {
  const std::vector<uint8_t> rarities = rate_keypoints(kernels, stored(), background);
  for (size_t i = 0; i < rarities.size(); ++i)
    set.points[tree_.order[i]].traits = traits_[i] =
        static_cast<uint8_t>((traits_[i] & Traits::kPrinted) | rarities[i]);
}

}  // namespace placeprint
