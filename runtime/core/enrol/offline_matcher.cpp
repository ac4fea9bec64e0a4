#include "enrol/offline_matcher.h"

#include <algorithm>
#include <cmath>

#include "features/queries.h"
#include "shortlist/encoding.h"
#include "verify/matching.h"

namespace placeprint {
namespace {

constexpr int kMargin = 20;  // of the kd-tree search, as in the rungs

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
  return signature;
}

Fit OfflineMatcher::match(const Stored& place) {
  Fit fit;
  find_rivals(kernels, work, model.background, kMaxQueries, kMargin, {});
  match_place(kernels, work, place, kMaxQueries, kMargin, fit, {});
  return fit;
}

PackedPlace OfflineMatcher::rated(KeypointSet& set, const int16_t* size) const {
  PackedPlace place;
  place.add(set, place.add_photo(size));
  place.pack();
  place.rate(kernels, model.background, set);
  return place;
}

}  // namespace placeprint
