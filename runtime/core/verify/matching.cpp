#include "verify/matching.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/tables.h"
#include "data/traits.h"

namespace placeprint {
namespace {

// A match is worth nothing at this multiple of its rival's distance, and 2 at a distance of zero.
constexpr float kWorstRatio = 1.1f;

// The factor on the weight of a match to a repeated pattern.
constexpr float kCommonWorth = 0.1f;

int worst_distance(int rival) { return static_cast<int>(static_cast<float>(rival) * kWorstRatio); }

// A stable radix sort by bits 32 to 49. A comparison sort would mispredict half of its branches.
void sort_keys(std::vector<uint64_t>& keys, std::vector<uint64_t>& spare) {
  constexpr int kBits = 6, kDigits = 1 << kBits;
  spare.resize(keys.size());
  for (int shift = 32; shift < 50; shift += kBits) {
    uint16_t starts[kDigits + 1] = {};
    for (const uint64_t key : keys) ++starts[(key >> shift) % kDigits + 1];
    std::partial_sum(starts, starts + kDigits, starts);
    for (const uint64_t key : keys) spare[starts[(key >> shift) % kDigits]++] = key;
    keys.swap(spare);
  }
}

// Lists the matches, best first, each with the similarity transform that it implies. Similar
// buildings have the same windows, so a match weighs less if its keypoint is repeated in the photo
// or in the frame.
void collect_matches(Workspace& work, const Stored& place) {
  constexpr int kWhole = 1 << 16;
  const size_t queries = work.nearest.size();
  std::vector<uint64_t>& order = work.order;
  order.resize(queries);
  size_t count = 0;
  for (size_t query = 0; query < queries; ++query)
    order[count] = query, count += work.nearest[query] >= 0;
  order.resize(count);
  work.likeness.resize(queries);
  work.claims.resize(std::max<size_t>(work.claims.size(), place.keypoints()));
  for (const uint64_t query : order) {
    const float share = static_cast<float>(std::max<int>(work.nearest_distance[query], 0)) /
                        static_cast<float>(std::max(worst_distance(work.rival[query]), 1));
    work.claims[work.nearest[query]] += work.likeness[query] = 2 - 2 * share;
  }
  for (uint64_t& query : order) {
    const int keypoint = work.nearest[query];
    const float others = std::max(work.claims[keypoint] - work.likeness[query], 0.0f);
    const float rarity =
        place.traits != nullptr ? Traits{place.traits[keypoint]}.rarity() / (1 + others) : 1;
    const float weight = work.likeness[query] * (kCommonWorth + (1 - kCommonWorth) * rarity);
    query |= static_cast<uint64_t>(static_cast<int32_t>((2 - weight) * kWhole)) << 32;
  }
  for (const uint64_t key : order) work.claims[work.nearest[key & 0xffffffff]] = 0;
  sort_keys(order, work.spare_order);

  Matches& m = work.matches;
  m.resize(static_cast<int>(work.order.size()));
  const float right = static_cast<float>(work.picture.width - 1);
  for (int i = 0; i < m.count; ++i) {
    const int query = m.query[i] = static_cast<int32_t>(work.order[i] & 0xffffffff);
    const int keypoint = m.keypoint[i] = work.nearest[query];
    const Keypoint& seen = work.keypoints[query];
    const Pose pose{place.poses[keypoint]};
    m.from_x[i] = pose.x();
    m.from_y[i] = pose.y();
    m.to_x[i] = work.aspect.mirrored ? right - seen.x : seen.x;
    m.to_y[i] = seen.y;
    m.zoom[i] = seen.sigma / pose.sigma();
    const int turn = static_cast<int>(seen.angle / kRadiansPerStep + 0.5f) +
                     work.aspect.quarters * (kTurn / 4) - pose.angle();
    m.turn_cos[i] = cosine(turn);
    m.turn_sin[i] = sine(turn);
    m.photo[i] = place.photos[keypoint];
    m.weight[i] = 2 - static_cast<float>(static_cast<int32_t>(work.order[i] >> 32)) / kWhole;
  }
}

}  // namespace

void NearestPlaces::add(const Workspace& work, int place, const Links& links) {
  queries_.resize(std::max(queries_.size(), work.nearest.size()));
  for (size_t query = 0; query < work.nearest.size(); ++query) {
    Nearest& own = queries_[query];
    const int16_t distance = work.nearest_distance[query];
    if (const int16_t next = std::max(own.first, distance);
        next < own.second && !links.same_scene(place, own.place))
      own.second = next;
    if (distance < own.first) own.first = distance, own.place = place;
  }
}

float NearestPlaces::exclusive_share(const Workspace& work, int query, int place,
                                     const Links& links) const {
  const Nearest& own = queries_[query];
  const int worst = worst_distance(work.rival[query]);
  if (!links.same_scene(place, own.place) || worst <= own.first) return 0;
  return static_cast<float>(std::min<int>(own.second, worst) - own.first) /
         static_cast<float>(worst - own.first);
}

bool find_rivals(const Kernels& kernels, Workspace& work, const Tree& background, int keypoints,
                 int margin, const Stop& stop) {
  const int first = static_cast<int>(work.rival.size());
  const int end = std::min(keypoints, static_cast<int>(work.queries.size()));
  if (end <= first) return true;
  work.nearest_distance.assign(end, kLength * kLength / 8);  // that of a right angle
  work.nearest.resize(end);
  if (!kernels.search(work, background, first, end, margin, stop)) return false;
  work.rival.insert(work.rival.end(), work.nearest_distance.begin() + first,
                    work.nearest_distance.end());
  return true;
}

bool match_place(const Kernels& kernels, Workspace& work, const Stored& place, int keypoints,
                 int margin, Fit& fit, const Stop& stop, Searched* earlier) {
  const int end = std::clamp(keypoints, 0, static_cast<int>(work.rival.size()));
  work.nearest.assign(end, -1);
  work.nearest_distance.resize(end);
  const int known = earlier ? std::min(end, static_cast<int>(earlier->nearest.size())) : 0;
  for (int query = 0; query < known; ++query) {
    work.nearest[query] = earlier->nearest[query];
    work.nearest_distance[query] = earlier->distances[query];
  }
  for (int query = known; query < end; ++query)
    work.nearest_distance[query] = static_cast<int16_t>(worst_distance(work.rival[query]));

  const int upright = place.tree.blocks - place.turning_blocks;
  const bool turning = place.turning_blocks > 0 && work.aspect.angle == Aspect::kOwnAngle;
  const int skipped = turning ? upright : 0;
  const Tree tree{place.tree.codes + skipped * kBlockBytes, place.tree.splits + 2 * skipped,
                  turning ? place.turning_blocks : upright};
  if (!kernels.search(work, tree, known, end, margin, stop)) return false;
  for (int query = known; query < end; ++query)
    work.nearest[query] += work.nearest[query] >= 0 ? skipped * kBlock : 0;
  if (earlier) earlier->nearest = work.nearest, earlier->distances = work.nearest_distance;

  collect_matches(work, place);
  if (!kernels.fit(work, place.keypoints(), fit, stop)) return false;
  if (work.aspect.mirrored) {
    const float right = static_cast<float>(work.picture.width - 1);
    for (Warp* warp : {&fit.warp, &fit.affine}) *warp = Warp::plain(-1, right, 1, 0) * *warp;
    for (float& x : work.matches.to_x) x = right - x;
  }
  return true;
}

bool fit_outliers(const Kernels& kernels, Workspace& work, const Stored& place, Fit& fit,
                  const Stop& stop) {
  for (const int i : work.kept) work.nearest[work.matches.query[i]] = -1;
  collect_matches(work, place);
  return kernels.fit(work, place.keypoints(), fit, stop);
}

bool fit_other_photos(const Kernels& kernels, Workspace& work, const Stored& place, int photo,
                      Fit& fit, const Stop& stop) {
  for (int32_t& keypoint : work.nearest)
    if (keypoint >= 0 && place.photos[keypoint] == photo) keypoint = -1;
  collect_matches(work, place);
  return kernels.fit(work, place.keypoints(), fit, stop);
}

void outline_of(const Stored& place, const Fit& fit, pp_point* corners) {
  const int16_t* size = place.photo_sizes + 2 * fit.photo;
  const float right = size[0] - 0.5f, bottom = size[1] - 0.5f;
  const pp_point own[4] = {{-0.5f, -0.5f}, {right, -0.5f}, {right, bottom}, {-0.5f, bottom}};
  bool in_front = true;
  for (const pp_point& corner : own) in_front &= fit.warp.depth(corner.x, corner.y) > 0.3f;
  for (int i = 0; i < 4; ++i)
    corners[i] = (in_front ? fit.warp : fit.affine).apply(own[i].x, own[i].y);
}

void spread_of(Span<pp_point> points, pp_point& centre, pp_point& spread) {
  const float count = static_cast<float>(points.size);
  for (float pp_point::* axis : {&pp_point::x, &pp_point::y}) {
    float total = 0, squares = 0;
    for (const pp_point& point : points) total += point.*axis;
    const float mean = centre.*axis = total / count;
    for (const pp_point& point : points) squares += (point.*axis - mean) * (point.*axis - mean);
    spread.*axis = std::sqrt(squares / count);
  }
}

}  // namespace placeprint
