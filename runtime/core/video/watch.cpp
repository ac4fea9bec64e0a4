#include "video/watch.h"

#include <algorithm>

namespace placeprint {
namespace {

// Another place may come into view at any time, so no track goes unchecked for longer than this.
// One sign of a series differs from the next in too little for the flow to notice.
constexpr double kCheckSeconds = 0.45;
constexpr int kCheckFrames = 12, kPrintCheckFrames = 4;
constexpr size_t kManyInliers = 40;
constexpr double kUnvouchedSeconds = 0.9;  // that flow alone may carry a place

bool covers(const Located& place, pp_point point) {
  return place.edge.holds(place.warp.inverse().apply(point.x, point.y));
}

// Much of the frame fits the place, and yet it is unlikely: it shows a look-alike, and not a blur.
bool refuted(const Candidate& candidate) {
  return candidate.inliers.count >= kManyInliers && candidate.probability < 0.5;
}

pp_point middle_of(const Located& place) { return place.warp.apply(place.seen.x, place.seen.y); }

}  // namespace

Watch::Watch(Session& session)
    : session_(session),
      model_(session.model()),
      timer_(session.hooks()),
      steadier_(model_),
      pointer_(model_) {}

void Watch::start(double hold_seconds) {
  steadier_.clear();
  steadier_.hold = hold_seconds;
  for (Track& track : tracks_) track.place.reset();
  seconds_ = -INFINITY, sighting_.place = -1;
}

void Watch::begin(double seconds) {
  if (seconds < seconds_) {
    const int shown = sighting_.place;
    start(steadier_.hold);
    sighting_.place = shown;
  }
  seconds_ = seconds;
  clues_.clear();
}

const pp_sighting& Watch::see(Request request, double seconds) {
  timer_.costs = session_.costs();
  timer_.start(request.budget_ms, 0);
  begin(seconds);
  result_ = {};
  result_.place = -1;
  narrowing_.set(model_, request.scope);
  if (steadier_.place >= 0 && !narrowing_.keeps(steadier_.place)) steadier_.clear();
  const bool tracked = follow(request);
  timer_.lap(PP_VERIFY, 0, true);
  if (!tracked) recognize(request);
  report(request);

  const int named = steadier_.update(result_.place, result_.confidence, request.min_confidence,
                                     span_of(clues_), true, seconds);
  for (const Candidate& candidate : session_.candidates())
    if (result_.place < 0 && candidate.place == named && candidate.inliers.count > 0) {
      Located found(model_, candidate);
      found.confidence = steadier_.confidence;
      track_for(named).start_if_exact(found, request.whole(), seconds, timer_.stop);
      report(request);
    }
  timer_.close();
  result_.timings_ms = timer_.timings_ms.data();
  return tell(result_, tracked);
}

const pp_sighting& Watch::take(const pp_result& result, double seconds) {
  begin(seconds);
  for (Track& track : tracks_) track.place.reset();
  for (int i = 0; i < result.candidate_count; ++i)
    if (const pp_candidate& one = result.candidates[i]; one.score > 0)
      clues_.push_back({one.place, one.score / static_cast<float>(model_.settings.threshold)});
  steadier_.update(result.place, result.confidence, 0, span_of(clues_), false, seconds);
  return tell(result, false);
}

// Moves each track on, and says whether that will do for this frame.
bool Watch::follow(const Request& request) {
  const bool same_size = request.full_width == width_ && request.full_height == height_;
  width_ = request.full_width, height_ = request.full_height;
  bool any = false, calm = seconds_ - recognized_ < kCheckSeconds;
  ++tracked_frames_;
  for (Track& track : tracks_) {
    if (!track.place) continue;
    const bool was_exact = track.place->exact;
    if (same_size && narrowing_.keeps(track.place->place) &&
        track.place->confidence + 1e-9 >= request.min_confidence)
      track.follow(request.whole(), seconds_, timer_.stop);
    else
      track.place.reset();
    any = true;
    calm &= track.place && !track.disturbed && track.place->exact >= was_exact &&
            tracked_frames_ < (track.place->printed ? kPrintCheckFrames : kCheckFrames);
  }
  return any && calm;
}

void Watch::recognize(Request request) {
  request.budget_ms = std::max(request.budget_ms - timer_.timings_ms[PP_VERIFY], 0.0);
  request.precise |= std::none_of(tracks_.begin(), tracks_.end(), [](const Track& track) {
    return track.place && track.place->exact;
  });
  request.expected = steadier_.expected();
  result_ = session_.recognize(request);
  timer_.book(result_.timings_ms);
  recognized_ = seconds_, tracked_frames_ = 0;
  // A frame of a place that is left out must not speak for its look-alike.
  const std::vector<Candidate>& candidates = session_.candidates();
  const bool telling =
      result_.cut == 0 && !candidates.empty() && narrowing_.keeps(candidates[0].place);
  for (const Candidate& one : candidates)
    if (telling && one.inliers.count > 0 && narrowing_.keeps(one.place))
      clues_.push_back({one.place, one.score / static_cast<float>(model_.settings.threshold)});

  for (Track& track : tracks_)
    if (track.place && !survives(track)) track.place.reset();
  for (const Located& found : session_.located()) {
    Track& track = track_for(found.place);
    if (track.place)
      track.renew(found, request.whole(), seconds_, timer_.stop);
    else
      track.start(found, request.whole(), seconds_, timer_.stop);
  }
}

// Whether a track goes on after a recognition, which need not have named it.
bool Watch::survives(const Track& track) const {
  const Located& own = *track.place;
  const std::vector<Located>& found = session_.located();
  if (std::any_of(found.begin(), found.end(),
                  [&](const Located& f) { return f.place == own.place; }))
    return true;
  for (const Located& other : found)
    if (covers(own, middle_of(other)) || covers(other, middle_of(own))) return false;
  for (const Candidate& candidate : session_.candidates())
    if (candidate.place == own.place && refuted(candidate)) return false;
  return !own.printed && result_.reason != PP_AMBIGUOUS && (own.exact || !track.disturbed) &&
         seconds_ - track.vouched <= kUnvouchedSeconds;
}

// The place's own track, or else a spare one.
Track& Watch::track_for(int place) {
  Track* spare = nullptr;
  for (Track& track : tracks_) {
    if (track.place && track.place->place == place) return track;
    if (!track.place && spare == nullptr) spare = &track;
  }
  return spare != nullptr ? *spare : tracks_.emplace_back(model_, session_.kernels());
}

// Makes the result speak of all that is tracked or was just recognized, the most central first.
void Watch::report(const Request& request) {
  const int recognized = result_.place;
  located_.clear();
  for (const Track& track : tracks_)
    if (track.place) located_.push_back(*track.place);
  if (recognized >= 0)
    for (const Located& found : session_.located())
      if (std::none_of(located_.begin(), located_.end(),
                       [&](const Located& l) { return l.place == found.place; }))
        located_.push_back(found);
  if (located_.empty()) return;

  // The leader keeps its place until another is clearly more central, or two would flicker.
  const auto off_centre = [&](const Located& place) {
    const pp_point at =
        place.reach(Warp::plain(1, 0, 1, 0), Box::of(width_, height_)).at(0.5f, 0.5f);
    const float x = at.x - static_cast<float>(width_) / 2,
                y = at.y - static_cast<float>(height_) / 2;
    return std::pair((x * x + y * y) * (place.place == leader_ ? 0.8f : 1), place.place);
  };
  std::sort(located_.begin(), located_.end(),
            [&](const Located& a, const Located& b) { return off_centre(a) < off_centre(b); });
  const Located& first = located_[0];
  leader_ = first.place;
  pointer_.report(span_of(located_), request.camera, width_, height_, result_);
  if (first.place == recognized) return;

  candidates_.clear();
  for (const Located& place : located_)
    candidates_.push_back(
        {place.place,
         std::min(place.score, candidates_.empty() ? INFINITY : candidates_.back().score)});
  const std::vector<pp_point>& points = track_for(first.place).points;
  result_.size = sizeof result_;
  result_.place = first.place, result_.reason = PP_MATCHED;
  result_.confidence = first.confidence, result_.mirrored = first.mirrored;
  result_.candidates = candidates_.data(),
  result_.candidate_count = static_cast<int32_t>(candidates_.size());
  result_.inliers = points.data(), result_.inlier_count = static_cast<int32_t>(points.size());
}

const pp_sighting& Watch::tell(const pp_result& result, bool tracked) {
  const int place = steadier_.place;
  return sighting_ = {sizeof sighting_,         place,   place >= 0 ? steadier_.confidence : 0,
                      place != sighting_.place, tracked, &result};
}

}  // namespace placeprint
