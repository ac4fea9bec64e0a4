#include "follow/watch.h"

#include <algorithm>
#include <utility>

namespace placeprint {
namespace {

// A tracked frame is searched again at least this often, since another place may have come into
// view. Places with print are searched more often: optical flow does not notice when one sign of a
// series replaces another.
constexpr double kCheckSeconds = 0.45;
constexpr int kCheckFrames = 12, kPrintCheckFrames = 4;
constexpr double kUnvouchedSeconds = 0.9;  // the longest that a place is followed by flow alone
constexpr double kWorthClimbing = 0.5;     // the probability from which evidence is kept

bool covers(const Placement& place, pp_point point) {
  return place.edge.holds(place.warp.inverse().apply(point.x, point.y));
}

const Placement* find(const std::vector<Placement>& places, int place) {
  const auto found = std::find_if(places.begin(), places.end(),
                                  [&](const Placement& one) { return one.place == place; });
  return found != places.end() ? &*found : nullptr;
}

pp_point middle_of(const Placement& place) { return place.warp.apply(place.seen.x, place.seen.y); }

}  // namespace

Watch::Watch(Session& session)
    : least_of_results(session.model().settings.min_confidence),
      session_(session),
      model_(session.model()),
      timer_(session.hooks()),
      route_(model_),
      overlay_(session.kernels()),
      pace_(session.kernels()),
      writer_(model_) {}

void Watch::start(double hold_seconds) {
  forget();
  hold_ = hold_seconds, sighting_.place = -1;
}

void Watch::forget() {
  route_.clear();
  overlay_.start_over(), overlay_.mask = {};
  evidence_.clear();
  pace_.hurry();
  searched_ = {};
  for (Track& track : tracks_) track.place.reset();
  now_.seconds = -INFINITY, shown_ = -1;
}

void Watch::begin(double seconds) {
  if (seconds < now_.seconds) forget();
  now_ = {seconds, now_.seconds > -INFINITY ? seconds - now_.seconds : 0};
  route_.wait_until(seconds);
  clues_.clear();
}

const pp_sighting& Watch::see(Request request, double seconds) {
  timer_.costs = session_.costs();
  timer_.start(request.budget_ms, 0);
  narrowing_.set(model_, request.scope);
  begin(seconds);
  if (shown_ >= 0 && !narrowing_.keeps(shown_)) shown_ = -1;
  result_ = {};
  result_.place = -1;
  const bool tracked = follow(request);
  timer_.lap(PP_VERIFY, 0, true);
  if (!tracked) search(request);
  report(request);
  timer_.close();
  result_.timings_ms = timer_.timings_ms.data();
  return tell(result_, result_.place, tracked);
}

const pp_sighting& Watch::take(const pp_result& result, double seconds) {
  const bool first = !(now_.seconds > -INFINITY && seconds >= now_.seconds);
  begin(seconds);
  for (Track& track : tracks_) track.place.reset();
  double least = least_of_results;
  const size_t inliers = static_cast<size_t>(std::max(result.inlier_count, 0));
  if (result.place >= 0) {
    // A result with no confidence was made by the caller, who is believed. One that is named under
    // the model's level was recognized with a lower level.
    const double probability = result.confidence > 0 ? result.confidence : 1;
    if (least == model_.settings.min_confidence) least = std::min(least, probability);
    clues_.push_back({result.place, probability, probability >= least, inliers, 0});
  }
  for (int i = 0; i < result.candidate_count; ++i) {
    const pp_candidate& one = result.candidates[i];
    const double probability = probability_of(model_, one.score);
    const bool open =
        result.place < 0 && result.reason != PP_OUT_OF_TIME && result.reason != PP_AMBIGUOUS;
    if (one.place != result.place)
      clues_.push_back(
          {one.place, probability, open && probability > 0.5, i == 0 ? inliers : 0, 0});
  }
  route_.see(nullptr, seconds);
  weigh(first ? 0 : 1, least);
  return tell(result, evidence_.earned(result.place) ? result.place : -1, false);
}

void Watch::weigh(float sameness, double least) {
  evidence_.weigh(span_of(clues_), sameness, least, route_, now_);
  if (const Evidence::Belief* best = evidence_.of(evidence_.likeliest()))
    route_.arrive(best->place, best->outright, now_.seconds);
}

// Moves each track into this frame. Returns true if that is enough, and no search is needed.
bool Watch::follow(const Request& request) {
  const bool same_size = request.full_width == width_ && request.full_height == height_;
  width_ = request.full_width, height_ = request.full_height;
  bool any = false, calm = now_.seconds - recognized_ < kCheckSeconds;
  ++tracked_frames_;
  for (Track& track : tracks_) {
    if (!track.place) continue;
    const int place = track.place->place;
    const bool was_exact = track.place->exact;
    if (same_size && narrowing_.keeps(place) &&
        track.place->confidence + 1e-9 >= request.min_confidence) {
      track.follow(request.whole(), now_.seconds, timer_.stop);
      if (track.replaced) evidence_.contradict(place, now_);
    } else {
      track.place.reset();
    }
    any = true;
    calm &= track.place && !track.disturbed && !evidence_.doubted(place) &&
            track.place->exact >= was_exact &&
            tracked_frames_ < (track.place->printed ? kPrintCheckFrames : kCheckFrames);
  }
  return any && calm;
}

// While nothing is in sight, most frames need little of the ladder or none. A fixed overlay, such
// as a lens's rim, makes all thumbnails alike, so then no frame rests.
void Watch::search(Request request) {
  if (!evidence_.empty() || route_.expected().size > 0 || !overlay_.mask.covered.empty())
    pace_.hurry();
  const Pace::Effort effort = pace_.effort_for(request, narrowing_, now_.seconds, timer_.stop);
  timer_.lap(PP_SHRINK, 0, true);
  if (effort == Pace::kRest) {
    result_.size = sizeof result_, result_.reason = searched_reason_;
    return;
  }
  request.least_to_climb = effort == Pace::kFirstRung ? kWorthClimbing : 0;
  recognize(request);
  searched_reason_ = result_.reason == PP_TOO_FEW_KEYPOINTS ? PP_TOO_FEW_KEYPOINTS : PP_UNKNOWN;
  // A tie is not settled, and a search that had no time to look at any place has shown nothing.
  if (result_.reason == PP_AMBIGUOUS || (result_.cut != 0 && session_.candidates().empty()))
    pace_.hurry();
}

void Watch::recognize(Request request) {
  const Frame given = request.frame;
  if (model_.marks.route.size > 0 && !timer_.stop.reached()) {  // the camera moves about
    overlay_.learn(given);
    request.frame = overlay_.hide(given, 2 * model_.settings.side);
    timer_.lap(PP_SHRINK, 0, true);
  }
  const double spent = timer_.timings_ms[PP_SHRINK] + timer_.timings_ms[PP_VERIFY];
  request.budget_ms = std::max(request.budget_ms - spent, 0.0);
  request.precise |= std::none_of(tracks_.begin(), tracks_.end(), [](const Track& track) {
    return track.place && track.place->exact;
  });
  request.expected = route_.expected();
  result_ = session_.recognize(request);
  request.frame = given;
  timer_.book(result_.timings_ms);
  recognized_ = now_.seconds, tracked_frames_ = 0;
  const std::vector<Placement>& named = session_.placements();
  const bool open = result_.cut == 0 && session_.decision().reason == PP_UNKNOWN;
  for (const Candidate& one : session_.candidates())
    if (one.inliers.count > 0 && narrowing_.keeps(one.place))
      clues_.push_back({one.place, one.probability,
                        find(named, one.place) != nullptr || (open && one.probability > 0.5),
                        one.inliers.count, one.evidence, tracks(one.place)});
  float sameness = 1;  // if there was no time to see the frame
  if (const Pass& pass = session_.level_pass(); pass.progress.picture.width > 0) {
    const Thumbnail view(pass.work);
    route_.see(&view, now_.seconds);
    sameness = view.sameness(std::exchange(searched_, view));
  }
  weigh(sameness, request.min_confidence);

  for (Track& track : tracks_)
    if (track.place && !survives(track)) track.place.reset();
  for (const Candidate& one : session_.candidates()) {
    if (!evidence_.earned(one.place)) continue;
    const Placement* own = find(named, one.place);
    Placement found = own != nullptr ? *own : Placement(model_, one);
    found.confidence = evidence_.of(one.place)->confidence;
    Track& track = track_for(one.place);
    if (track.place)
      track.renew(found, request.whole(), now_.seconds, timer_.stop);
    else if (own != nullptr)
      track.start(found, request.whole(), now_.seconds, timer_.stop);
    else
      track.start_if_exact(found, request.whole(), now_.seconds, timer_.stop);
  }
}

// Whether a track goes on after a recognition, which need not have named it.
bool Watch::survives(const Track& track) const {
  const Placement& own = *track.place;
  if (evidence_.earned(own.place)) return true;
  for (const Placement& other : session_.placements())
    if (other.place != own.place &&
        (covers(own, middle_of(other)) || covers(other, middle_of(own))))
      return false;
  // A contradicted place keeps its outline only while it may yet earn its name again.
  if (evidence_.doubted(own.place))
    return !evidence_.refuted(own.place, now_.seconds) && evidence_.of(own.place)->weight > 0;
  return result_.reason != PP_AMBIGUOUS && (own.exact || !track.disturbed) &&
         now_.seconds - track.vouched <= kUnvouchedSeconds;
}

bool Watch::tracks(int place) const {
  return std::any_of(tracks_.begin(), tracks_.end(), [&](const Track& track) {
    return track.place && track.place->place == place;
  });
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

// Puts every place that is tracked or has just earned its name into the result, the most central
// first.
void Watch::report(const Request& request) {
  const int recognized = result_.place;
  placements_.clear();
  for (const Track& track : tracks_)
    if (track.place) placements_.push_back(*track.place);
  if (recognized >= 0)
    for (const Placement& found : session_.placements())
      if (evidence_.earned(found.place) && find(placements_, found.place) == nullptr)
        placements_.push_back(found);
  if (placements_.empty()) return withhold();

  // The first place stays first until another is clearly more central, or the two would flicker.
  const auto off_centre = [&](const Placement& place) {
    const pp_point at =
        place.reach(Warp::plain(1, 0, 1, 0), Box::of(width_, height_)).at(0.5f, 0.5f);
    const float x = at.x - static_cast<float>(width_) / 2,
                y = at.y - static_cast<float>(height_) / 2;
    return std::pair((x * x + y * y) * (place.place == leader_ ? 0.8f : 1), place.place);
  };
  std::sort(placements_.begin(), placements_.end(),
            [&](const Placement& a, const Placement& b) { return off_centre(a) < off_centre(b); });
  const Placement& first = placements_[0];
  leader_ = first.place;
  writer_.report(span_of(placements_), request.camera, width_, height_, result_);
  if (first.place == recognized) return;

  candidates_.clear();
  for (const Placement& place : placements_)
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

// Takes a name out of the result if this frame gave it, but the place has not earned it yet.
void Watch::withhold() {
  if (result_.place < 0) return;
  result_.place = -1, result_.reason = PP_UNKNOWN, result_.confidence = 0;
  result_.mirrored = result_.match_count = 0, result_.outline = nullptr;
}

// `seen` is the place that this frame shows, or -1. Without one, the last is held for a while.
const pp_sighting& Watch::tell(const pp_result& result, int seen, bool tracked) {
  double confidence = sighting_.confidence;
  if (seen >= 0)
    confidence = result.confidence;
  else if (seen = evidence_.likeliest(); seen >= 0)
    confidence = evidence_.of(seen)->confidence;
  if (seen >= 0)
    shown_ = seen, shown_seen_ = now_.seconds;
  else if (now_.seconds - shown_seen_ > hold_ || evidence_.refuted(shown_, now_.seconds))
    shown_ = -1;

  evidence_.keep(shown_);
  for (const Track& track : tracks_)
    if (track.place) evidence_.keep(track.place->place);
  return sighting_ = {sizeof sighting_,          shown_,  shown_ >= 0 ? confidence : 0,
                      shown_ != sighting_.place, tracked, &result};
}

}  // namespace placeprint
