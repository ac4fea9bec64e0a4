#include "shortlist/cells.h"

#include <algorithm>
#include <cmath>

#include "data/signatures.h"
#include "features/queries.h"
#include "shortlist/encoding.h"

namespace placeprint {
namespace {

// Any shape of picture is given about as many pixels, and so takes about as long.
FramePlan network_size(const Plane& picture) {
  constexpr double kPixels = 320 * 240, kLongest = 448;
  const double zoom = std::min(std::sqrt(kPixels / picture.width / picture.height),
                               kLongest / std::max(picture.width, picture.height));
  const auto side = [&](int own) { return int(own * zoom / kCoarsest + 0.5) * kCoarsest; };
  return {side(picture.width), side(picture.height), kMaxRows};
}

}  // namespace

bool Cells::describe(const Kernels& kernels, const Network& network, const Plane& picture,
                     const Stop& stop) {
  work_.forget_queries();
  const FramePlan plan = network_size(picture);
  if (std::min({plan.width, plan.height, picture.width, picture.height}) < kCoarsest) return true;
  const Warp enlarged = Warp::resizing(plan.width, plan.height, picture.width, picture.height);
  to_picture = enlarged * Warp::plain(kCellSide, kFirstCell, kCellSide, kFirstCell);
  if (!kernels.resample(work_, picture, enlarged, plan, stop) ||
      !kernels.run_network(network, work_.picture, field, stop))
    return false;
  order_.clear();
  for (const int worth : field.worths)
    order_.push_back(static_cast<uint32_t>(INT16_MAX - worth) << 16 | uint32_t(order_.size()));
  const auto end = order_.begin() + std::min<ptrdiff_t>(order_.size(), kFrameCells);
  std::nth_element(order_.begin(), end, order_.end());
  std::sort(order_.begin(), end);
  for (auto cell = order_.begin(); cell != end; ++cell)
    add_queries(work_, &field.descriptors[(*cell & 0xffff) * kDimensions], 1);
  return true;
}

bool Cells::sign(const Kernels& kernels, const Network& network, int assignments,
                 const Stop& stop) {
  if (!kernels.measure(work_, network.codebook, assignments, stop)) return false;
  signature.resize(kWordParts * network.codebook.words);
  held = write_signature(work_, network.codebook, signature.data());
  signature = signatures_by_part(span_of(signature), network.codebook.words);
  return true;
}

pp_point Cells::position(int query) const {
  const int cell = order_[query] & 0xffff;
  return to_picture.apply(static_cast<float>(cell % field.columns),
                          static_cast<float>(cell / field.columns));
}

std::vector<uint16_t> Cells::stored(const Kernels& kernels, const Network& network,
                                    const Plane& picture) {
  describe(kernels, network, picture, {});
  const int count = std::min<int>(static_cast<int>(queries().size), kStoredCells) / kLeaf * kLeaf;
  if (count == 0) return {};
  sign(kernels, network, 1, {});
  std::vector<uint16_t> words{static_cast<uint16_t>(held)};
  words.insert(words.end(), signature.begin(), signature.end());
  for (int first = 0; first < count; first += kLeaf) {
    int8_t descriptors[kLeaf][kDimensions];
    pp_point shares[kLeaf];
    for (int i = 0; i < kLeaf; ++i) {
      std::copy_n(&field.descriptors[(order_[first + i] & 0xffff) * kDimensions], kDimensions,
                  descriptors[i]);
      const pp_point at = position(first + i);
      shares[i] = {(at.x + 0.5f) / float(picture.width), (at.y + 0.5f) / float(picture.height)};
    }
    StoredCells::add_leaf(descriptors[0], shares, words);
  }
  return words;
}

}  // namespace placeprint
