#include "enrol/keypoints.h"

#include <algorithm>
#include <cmath>

#include "data/traits.h"
#include "features/queries.h"

namespace placeprint {
namespace {

// Squared distances within which two descriptors can be of one thing.
constexpr int kSampledTwins = 45000, kProjectedTwins = 7200;
constexpr float kZoomTolerance = 1.57f;
constexpr float kAngleTolerance = 0.55f;  // radians
constexpr float kLeastRarity = 0.5f;      // a repeated pattern still helps to fit the pose
constexpr float kParallax = 12;  // pixels by which one point may differ between two aligned photos
constexpr int kMostSightings = 1 << 12;

bool same_pose(const Keypoint& a, const Keypoint& b, float reach) {
  const float x = a.x - b.x, y = a.y - b.y, turn = std::fabs(a.angle - b.angle);
  return x * x + y * y < reach * reach && a.sigma < kZoomTolerance * b.sigma &&
         b.sigma < kZoomTolerance * a.sigma &&
         std::min(turn, static_cast<float>(2 * kPi) - turn) < kAngleTolerance;
}

int squared_distance(const uint8_t* a, const uint8_t* b, int length) {
  int total = 0;
  for (int i = 0; i < length; ++i) total += (a[i] - b[i]) * (a[i] - b[i]);
  return total;
}

}  // namespace

// Gao and Lim's PageRank (their equation 2, with d = 0.85), on a graph that links all sightings of
// the same point, has a closed form: a lone sighting ranks 1 - d times as high as a linked one.
// Distant views miss small keypoints, so the count alone would favour large ones, which match by
// chance more often. Hence the division by the scale.
float Sighted::importance() const {
  return (sightings > 1 ? static_cast<float>(sightings) : 0.15f) / std::sqrt(at.sigma);
}

// An angle is a gradient's direction, which moves by the inverse transpose of the slope.
Keypoint carried(const Keypoint& keypoint, const Warp& warp) {
  const pp_point at = warp.apply(keypoint.x, keypoint.y);
  const Slope s = warp.slope(keypoint.x, keypoint.y);
  const int own = static_cast<int>(keypoint.angle / kRadiansPerStep + 0.5f);
  const float x = s.yy * cosine(own) - s.yx * sine(own), y = s.xx * sine(own) - s.xy * cosine(own);
  const auto along = [&](int angle) { return x * cosine(angle) + y * sine(angle); };
  int angle = own;
  for (const int step : {8, -8, 1, -1})
    while (along(angle + step) > along(angle)) angle += step;
  return {at.x, at.y, keypoint.sigma * s.zoom(),
          static_cast<float>(angle & (kTurn - 1)) * kRadiansPerStep};
}

void KeypointSet::add(const Sighted& point, const uint8_t* descriptor) {
  points.push_back(point);
  descriptors.insert(descriptors.end(), descriptor, descriptor + length);
}

void KeypointSet::merge(const KeypointSet& other, float slack) {
  std::vector<std::pair<float, size_t>> by_row;
  for (size_t i = 0; i < size(); ++i) by_row.emplace_back(points[i].at.y, i);
  std::sort(by_row.begin(), by_row.end());
  std::vector<uint8_t> taken(size());

  for (size_t n = 0; n < other.size(); ++n) {
    const Sighted& seen = other.points[n];
    const float reach = 2 + seen.at.sigma + slack;
    int least = length == kSiftSize ? kSampledTwins : kProjectedTwins;
    size_t twin = taken.size();
    for (auto row = std::lower_bound(by_row.begin(), by_row.end(),
                                     std::pair(seen.at.y - reach, size_t{0}));
         row != by_row.end() && row->first < seen.at.y + reach; ++row) {
      if (!same_pose(points[row->second].at, seen.at, reach) || taken[row->second]) continue;
      const int distance = squared_distance(descriptor(row->second), other.descriptor(n), length);
      if (distance < least) least = distance, twin = row->second;
    }
    if (twin == taken.size()) {
      add(seen, other.descriptor(n));
      continue;
    }
    taken[twin] = 1;
    int& sightings = points[twin].sightings;
    const float share =
        static_cast<float>(seen.sightings) / static_cast<float>(sightings + seen.sightings);
    Keypoint& at = points[twin].at;
    at.x += share * (seen.at.x - at.x), at.y += share * (seen.at.y - at.y);
    uint8_t* own = &descriptors[twin * length];
    const uint8_t* added = other.descriptor(n);
    for (int i = 0; i < length; ++i)
      own[i] = static_cast<uint8_t>(own[i] + share * static_cast<float>(added[i] - own[i]) + 0.5f);
    sightings = std::min(sightings + seen.sightings, kMostSightings);
  }
}

void KeypointSet::merge_photo(const KeypointSet& photo, const Warp& to_this) {
  const auto storable = [](float at) { return at > kLeastPosition && at < kMostPosition; };
  KeypointSet moved{length, {}, {}};
  for (size_t i = 0; i < photo.size(); ++i) {
    Sighted point = photo.points[i];
    point.at = carried(point.at, to_this);
    if (storable(point.at.x) && storable(point.at.y) && point.at.sigma < kMostPosition)
      moved.add(point, photo.descriptor(i));
  }
  merge(moved, kParallax);
}

KeypointSet merged_views(const std::vector<KeypointSet>& views) {
  KeypointSet all = views.empty() ? KeypointSet{} : views[0];
  for (size_t i = 1; i < views.size(); ++i) all.merge(views[i]);
  return all;
}

KeypointSet KeypointSet::best(size_t count) const {
  std::vector<std::pair<float, size_t>> order;
  for (size_t i = 0; i < size(); ++i)
    order.emplace_back(-points[i].importance() * (kLeastRarity + Traits{points[i].traits}.rarity()),
                       i);
  std::sort(order.begin(), order.end());
  KeypointSet kept{length, {}, {}};
  for (size_t i = 0; i < std::min(count, size()); ++i)
    kept.add(points[order[i].second], descriptor(order[i].second));
  return kept;
}

// Mirroring also turns a keypoint's own angle by half a turn, so its descriptor is turned too.
KeypointSet KeypointSet::mirrored(int width, bool upright) const {
  const auto order = reordering({0, upright ? 0 : 2, true});
  KeypointSet set = *this;
  for (size_t n = 0; n < size(); ++n) {
    Keypoint& at = set.points[n].at;
    at.x = static_cast<float>(width - 1) - at.x;
    if (!upright) at.angle = static_cast<float>(3 * kPi) - at.angle;
    for (int i = 0; i < kSiftSize; ++i)
      set.descriptors[n * kSiftSize + i] = descriptor(n)[order[i]];
  }
  return set;
}

KeypointSet KeypointSet::projected(const Kernels& kernels, const Projection& projection) const {
  KeypointSet set{kDimensions, points, std::vector<uint8_t>(size() * kDimensions)};
  kernels.project(projection, descriptors.data(), size(),
                  reinterpret_cast<int8_t*>(set.descriptors.data()));
  for (uint8_t& value : set.descriptors) value ^= 128;
  return set;
}

// A mean of descriptors is shorter than they are, so each is scaled to the one length again.
std::vector<int8_t> KeypointSet::values() const {
  std::vector<int8_t> all(descriptors.size());
  for (size_t n = 0; n < size(); ++n) {
    const uint8_t* own = descriptor(n);
    int squares = 1;
    for (int i = 0; i < kDimensions; ++i) squares += (own[i] - 128) * (own[i] - 128);
    const float factor = kLength / std::sqrt(static_cast<float>(squares));
    for (int i = 0; i < kDimensions; ++i)
      all[n * kDimensions + i] = static_cast<int8_t>(
          static_cast<int>(static_cast<float>(own[i] - 128) * factor + 128.5f) - 128);
  }
  return all;
}

}  // namespace placeprint
