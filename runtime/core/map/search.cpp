#include "map/search.h"

#include <algorithm>

#include "map/keyframe.h"

namespace placeprint {
namespace {

constexpr int kSteps = 2;  // along the paths from the last loop, within which all are verified

// The model's own, from its first rung with keypoints of all sizes. A camera that moves about is
// neither mirrored nor far from what it has seen, and keyframes have no keypoints at own angles.
std::vector<Rung> ladder_for(Model& model) {
  constexpr int kMorePlaces = 2;  // since the first few are neighbours
  std::vector<Rung> rungs;
  for (Rung rung : model.settings.rungs) {
    if (rung.zoom > 1) break;
    if (rung.coarse || !rung.aspects.empty()) continue;
    if (!rung.guided) rung.places += kMorePlaces;
    rungs.push_back(rung);
  }
  std::stable_partition(rungs.begin(), rungs.end(), [](const Rung& rung) {
    return rung.screened == 0 && !rung.guided && !rung.network;
  });
  if (rungs.empty()) rungs = {model.settings.rungs[0]};
  rungs[0].keypoints = kKeyframeKeypoints;
  return model.settings.rungs = rungs;
}

}  // namespace

Search::Search(std::shared_ptr<Keyframes> own, const pp_hooks& hooks, const Kernels& kernels)
    : keyframes(std::move(own)),
      matcher{keyframes->model, kernels, keyframes->model.references},
      route(keyframes->model, kSteps),
      ladder_(ladder_for(keyframes->model)),
      session_(keyframes->model, hooks, kernels),
      streaks_(keyframes->model.links) {}

void Search::start_walk() {
  route.clear(), streaks_.clear(), evidence_.clear();
  weighed_ = {}, led_ = -1;
}

void Search::look(Request request, Depth depth, const Trail& trail, int before) {
  Model& model = keyframes->model;
  sought_.clear(), sought_.reserve(model.places() + 1);
  closes_.assign(model.places(), 0);
  for (int place = 0; place < model.places(); ++place) {
    const int number = keyframes->number_at(place);
    closes_[place] = number >= 0 && number < before && !trail.holds(number);
    if (closes_[place] || (depth != Depth::kFirstRung && keyframes->name_at(place) != nullptr))
      sought_.push_back(place);
  }
  request.scope = {sought_.data(), static_cast<int>(sought_.size()), nullptr, true};
  // The scorer may be sure of a look-alike. So it is asked for no name, and every rung is taken.
  request.min_confidence = 1;
  const bool climbs = depth != Depth::kFirstRung && !sought_.empty();
  model.settings.rungs.assign(ladder_.begin(), climbs ? ladder_.end() : ladder_.begin() + 1);
  cut_ = session_.recognize(request).cut != 0;
  on_a_walk_ = depth == Depth::kWalk, terms_.clear();
  for (const Candidate& one : session_.candidates())
    terms_.push_back(loop_terms(one, on_a_walk_ ? streaks_.strength_at(one.place) : 0));

  const Workspace& level = session_.level_pass().work;
  Workspace& own = matcher.work;
  own.forget_keypoints();
  own.aspect = {};
  if (!described()) return;
  own.picture = level.picture, own.keypoints = level.keypoints, own.queries = level.queries;
  own.rival = level.rival;
}

// Never over the scorer's own, which has seen more kinds of look-alike.
double Search::probability_of(const Candidate& one) const {
  if (one.inliers.count == 0 || (cut_ && one.probability < kSure)) return 0;
  return std::min(one.probability, loop_probability(terms_[&one - session_.candidates().data()]));
}

Found Search::leader(double least) const {
  Found best;
  double most = 0;
  for (const Candidate& one : session_.candidates()) {
    const double own = closes_[one.place] ? probability_of(one) : 0;
    if (const double helped = on_a_walk_ ? route.helped(one.place, own, least, true) : own;
        helped > most)
      best = {&one, own}, most = helped;
  }
  // Several that overlap may all be as good as sure. The nearest is the one that matches best.
  const Found likeliest = best;
  for (const Candidate& one : session_.candidates())
    if (best && closes_[one.place] && one.evidence > best.candidate->evidence &&
        keyframes->model.links.same_scene(one.place, likeliest.candidate->place) &&
        probability_of(one) > 0.5)
      best.candidate = &one;
  return best;
}

Found Search::weigh(double least, Moment now) {
  float sameness = 1;  // if there was no time to see the frame
  if (const Pass& pass = session_.level_pass(); pass.progress.picture.width > 0) {
    const Thumbnail view(pass.work);
    route.see(&view, now.seconds);
    sameness = view.sameness(std::exchange(weighed_, view));
  }
  const Candidate* likeliest = nullptr;
  for (const Candidate& one : session_.candidates())
    if (closes_[one.place] && (likeliest == nullptr || one.probability > likeliest->probability))
      likeliest = &one;
  if (likeliest != nullptr) streaks_.extend(likeliest->place, scorer_log_odds(*likeliest));
  const Found best = leader(least);
  std::vector<Clue> clues;
  if (const Candidate* own = best.candidate) {
    if (led_ >= 0 && keyframes->model.links.same_scene(led_, own->place))
      evidence_.hand_over(led_, own->place);
    led_ = own->place;
    clues.push_back({led_, best.probability, best.probability > std::min(least, 0.5),
                     own->inliers.count, own->evidence});
  }
  evidence_.weigh(span_of(clues), sameness, least, route, now);
  if (!best || !evidence_.earned(led_)) return {};
  const double confidence = std::max(route.helped(led_, best.probability, least, true), least);
  route.arrive(led_, evidence_.of(led_)->outright, now.seconds);
  return {best.candidate, confidence};
}

const Naming* Search::name(double least, const Found& loop) const {
  const Candidate* best = nullptr;
  for (const Candidate& one : session_.candidates())
    if (keyframes->name_at(one.place) != nullptr && one.inliers.count > 0 &&
        (&one == loop.candidate || probability_of(one) >= least) &&
        (best == nullptr || one.evidence > best->evidence))
      best = &one;
  return best != nullptr ? keyframes->name_at(best->place) : nullptr;
}

}  // namespace placeprint
