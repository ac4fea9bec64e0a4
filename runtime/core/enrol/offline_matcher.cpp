#include "enrol/offline_matcher.h"

#include <algorithm>
#include <cmath>

#include "data/traits.h"
#include "features/queries.h"
#include "shortlist/encoding.h"
#include "verify/matching.h"
#include "verify/rarity.h"

namespace placeprint {
namespace {

constexpr int kMargin = 20;  // of the kd-tree search, as in the rungs
constexpr int kScreeningKeypoints = 400;

}  // namespace

void OfflineMatcher::show(const KeypointSet& set, size_t count, const int16_t* size) {
  count = std::min(count, set.size());
  work.forget_keypoints();
  work.aspect = {};
  work.picture = {nullptr, size[0], size[1], 0};
  add_queries(work, set.values().data(), count);
  for (size_t i = 0; i < count; ++i) work.keypoints.push_back(set.points[i].at);
}

void OfflineMatcher::show(const Stored& place, int count) {
  work.forget_keypoints();
  for (int i = 0; i < place.keypoints(); i += place.keypoints() / count + 1) {
    int8_t values[kDimensions];
    read_codes(place.tree.codes, i, values);
    add_queries(work, values, 1);
  }
}

Signature OfflineMatcher::sign(int assignments) {
  Signature signature(kWordParts * words.words);
  work.measured = 0;
  kernels.measure(work, words, assignments, {});
  write_signature(work, words, signature.data());
  return signatures_by_part(span_of(signature), words.words);
}

Signature OfflineMatcher::sign(const KeypointSet& set) {
  size_t total = 0;
  for (const Sighted& point : set.points) total += point.sightings;
  const int thinning = static_cast<int>(total / (kMaxQueries / 2)) + 1;
  const std::vector<int8_t> values = set.values();
  work.forget_keypoints();
  for (size_t i = 0; i < set.size(); ++i)
    for (int left = set.points[i].sightings; left > 0; left -= thinning)
      add_queries(work, &values[i * kDimensions], 1);
  return sign(1);
}

Fit OfflineMatcher::match(const Stored& place) {
  Fit fit;
  find_rivals(kernels, work, model.background, kMaxQueries, kMargin, {});
  match_place(kernels, work, place, kMaxQueries, kMargin, fit, {});
  return fit;
}

float OfflineMatcher::screen(const Stored& place) {
  Fit fit;
  find_rivals(kernels, work, model.background, kMaxQueries, kMargin, {});
  match_place(kernels, work, place, kScreeningKeypoints, model.settings.screening_margin, fit, {});
  return fit.evidence;
}

PackedPlace OfflineMatcher::rate(KeypointSet& set, const int16_t* size) const {
  PackedPlace place;
  place.add_photo(size);
  const std::vector<int32_t> order = place.add_tree({set}, false);
  const std::vector<uint8_t> rarities = rate_keypoints(kernels, place.stored(), model.background);
  for (size_t i = 0; i < rarities.size(); ++i)
    set.points[order[i]].traits = place.traits[i] =
        static_cast<uint8_t>((place.traits[i] & Traits::kPrinted) | rarities[i]);
  return place;
}

}  // namespace placeprint
