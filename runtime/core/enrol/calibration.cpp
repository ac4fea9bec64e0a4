#include "enrol/calibration.h"

#include <algorithm>
#include <cmath>

#include "budget/plan.h"
#include "enrol/synthetic.h"

namespace placeprint {
namespace {

// As in the deepest rung. With no signatures to rank by, more places are screened.
constexpr size_t kStrangerKeypoints = 1200, kScreened = 20, kScreenedUnranked = 256, kMatched = 4;
constexpr size_t kTriedPhotos = 3, kCarelessViews = 3;

void keep_best(std::vector<OtherPlace>& others, size_t count) {
  const auto end = others.begin() + static_cast<ptrdiff_t>(std::min(count, others.size()));
  std::partial_sort(others.begin(), end, others.end(), [](const auto& a, const auto& b) {
    return std::pair(a.score, b.number) > std::pair(b.score, a.number);
  });
  others.erase(end, others.end());
}

std::vector<OtherPlace> screen_and_match(OfflineMatcher& matcher, std::vector<OtherPlace> others,
                                         size_t screened) {
  keep_best(others, screened);
  for (OtherPlace& other : others) other.score = matcher.screen(other.stored);
  keep_best(others, kMatched);
  for (OtherPlace& other : others) other.score = matcher.match(other.stored).evidence;
  return others;
}

bool holds(const std::vector<int32_t>& places, int32_t place) {
  return std::find(places.begin(), places.end(), place) != places.end();
}

}  // namespace

float baseline_of(const Kernels& kernels, const int16_t* signature, int place,
                  const SampleFrames& frames) {
  const std::vector<double> all =
      similarities(kernels, signature, frames.signatures, frames.scales);
  std::vector<double> others;
  for (size_t i = 0; i < all.size(); ++i)
    if (frames.places[i] != place) others.push_back(all[i]);
  if (others.empty()) return 0;
  // A twin's photo must not count in full, or a small model would rank both twins last.
  std::sort(others.begin(), others.end());
  const double median = (others[others.size() / 2] + others[(others.size() - 1) / 2]) / 2;
  double total = 0;
  for (const double similarity : others) total += std::min(similarity, 3 * median);
  return static_cast<float>(total / static_cast<double>(others.size()));
}

float mirror_evidence(OfflineMatcher& matcher, const KeypointSet& sampled, const int16_t* size,
                      const Stored& place) {
  const KeypointSet mirrored = sampled.mirrored(size[0], matcher.model.upright());
  show_as_stranger(matcher, mirrored.projected(matcher.kernels, matcher.model.projection), size);
  return matcher.match(place).evidence;
}

void show_as_stranger(OfflineMatcher& matcher, const KeypointSet& projected, const int16_t* size) {
  matcher.show(projected, kStrangerKeypoints, size);
}

std::vector<OtherPlace> match_others(OfflineMatcher& matcher, std::vector<OtherPlace> others) {
  return screen_and_match(matcher, std::move(others), kScreened);
}

std::vector<OtherPlace> match_other_trained(OfflineMatcher& matcher, int own) {
  const Model& model = matcher.model;
  Comparer comparer(model, matcher.kernels);
  matcher.sign(model.settings.assignments);
  comparer.compare(matcher.work, {}, {}, {});
  std::vector<OtherPlace> others;
  for (int place = 0; place < model.places(); ++place)
    if (place != own) others.push_back({place, model.library[place], comparer.similarity[place]});
  return screen_and_match(matcher, std::move(others),
                          model.signatures.count > 0 ? kScreened : kScreenedUnranked);
}

SelfTest::SelfTest(Session& session, int32_t place, const std::vector<Frame>& photos,
                   uint64_t seed) {
  const Model& model = session.model();
  const Settings& settings = model.settings;
  const auto ask = [&](const Frame& frame, double min_confidence,
                       const Scope& scope) -> const pp_result& {
    return session.recognize({frame, frame.width, frame.height, INFINITY, min_confidence, scope});
  };
  std::vector<int32_t> others;
  others.reserve(model.places());  // so that an empty list is not a null one
  for (int other = 0; other < model.places(); ++other)
    if (other != place) others.push_back(other);
  for (size_t i = 0; i < photos.size(); i += (photos.size() + kTriedPhotos - 1) / kTriedPhotos) {
    ask(photos[i], settings.min_confidence,
        {others.data(), static_cast<int>(others.size()), nullptr, true});
    const std::vector<int32_t> mistaken = session.taken_for();
    std::vector<int32_t> tied;
    if (!mistaken.empty() && ask(photos[i], settings.min_confidence, {}).reason == PP_AMBIGUOUS)
      tied = session.taken_for();
    for (const std::vector<int32_t>& some : {mistaken, tied})
      for (const int32_t other : some)
        if (other != place && !holds(alike, other)) alike.push_back(other);
    // A twin ties with every photo. A neighbour on a path only shares a view.
    if (i == 0) twins = tied;
    twins.erase(
        std::remove_if(twins.begin(), twins.end(),
                       [&](int32_t other) { return other == place || !holds(tied, other); }),
        twins.end());
  }

  float scores[kCarelessViews];
  for (size_t view = 0; view < kCarelessViews; ++view) {
    const Frame& photo = photos[view * photos.size() / kCarelessViews];
    ViewMaker maker(session.kernels(), photo,
                    working_size(photo.width, photo.height, settings.side, settings.enlargement),
                    seed + view);
    const pp_result& found = ask(maker.careless_view(), kSure, {&place, 1, nullptr, true});
    scores[view] = found.candidate_count > 0 ? found.candidates[0].score : 0;
  }
  std::sort(scores, scores + kCarelessViews);
  quality = scores[kCarelessViews / 2];
}

}  // namespace placeprint
