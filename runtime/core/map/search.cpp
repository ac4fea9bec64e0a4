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
    if (rungs.empty()) rung.keypoints = kKeyframeKeypoints;
    if (!rung.guided) rung.places += kMorePlaces;
    rungs.push_back(rung);
  }
  return model.settings.rungs = rungs;
}

}  // namespace

Search::Search(std::shared_ptr<Keyframes> own, const pp_hooks& hooks, const Kernels& kernels)
    : keyframes(std::move(own)),
      matcher{keyframes->model, kernels, keyframes->model.references},
      route(keyframes->model, kSteps),
      ladder_(ladder_for(keyframes->model)),
      session_(keyframes->model, hooks, kernels) {}

void Search::start_walk() {
  route.clear(), evidence_.clear();
  weighed_ = {}, led_ = -1;
}

void Search::look(Request request, Depth depth, const Trail& trail, int before) {
  Model& model = keyframes->model;
  sought_.clear(), sought_.reserve(model.places() + 1);
  closes_.assign(model.places(), 0);
  for (const auto& [number, place] : keyframes->places()) {
    closes_[place] = number < before && !trail.holds(number);
    if (closes_[place] || (depth == Depth::kLadder && keyframes->name_at(place) != nullptr))
      sought_.push_back(place);
  }
  request.scope = {sought_.data(), static_cast<int>(sought_.size()), nullptr, true};
  const bool climbs = depth == Depth::kLadder && !sought_.empty();
  model.settings.rungs.assign(ladder_.begin(), climbs ? ladder_.end() : ladder_.begin() + 1);
  const pp_result& result = session_.recognize(request);
  cut_ = result.cut != 0, named_ = result.place >= 0;

  const Workspace& level = session_.level_pass().work;
  Workspace& own = matcher.work;
  own.forget_keypoints();
  own.aspect = {};
  if (!described()) return;
  own.picture = level.picture, own.keypoints = level.keypoints, own.queries = level.queries;
  own.rival = level.rival;
}

bool Search::whole() const { return !cut_; }

const Candidate* Search::leader(double least, bool on_a_walk) const {
  if (cut_ && !named_) return nullptr;
  const auto likelihood = [&](const Candidate& one) {
    return on_a_walk ? route.helped(one.place, one.probability, least, true) : one.probability;
  };
  const Candidate* best = nullptr;
  for (const Candidate& one : session_.candidates())
    if (closes_[one.place] && one.inliers.count > 0 &&
        (best == nullptr || likelihood(one) > likelihood(*best)))
      best = &one;
  return best;
}

const Naming* Search::name(double least, const Candidate* loop) const {
  if (cut_ && !named_) return nullptr;
  const Candidate* best = nullptr;
  for (const Candidate& one : session_.candidates())
    if (keyframes->name_at(one.place) != nullptr && (one.probability >= least || &one == loop) &&
        one.inliers.count > 0 && (best == nullptr || one.evidence > best->evidence))
      best = &one;
  return best != nullptr ? keyframes->name_at(best->place) : nullptr;
}

const Candidate* Search::weigh(double least, Moment now, double& confidence) {
  sameness = 1;  // if there was no time to see the frame
  if (const Pass& pass = session_.level_pass(); pass.progress.picture.width > 0) {
    const Thumbnail view(pass.work);
    route.see(&view, now.seconds);
    sameness = view.sameness(std::exchange(weighed_, view));
  }
  const Candidate* best = leader(least, true);
  std::vector<Clue> clues;
  if (best != nullptr) {
    if (led_ >= 0 && keyframes->model.links.same_scene(led_, best->place))
      evidence_.hand_over(led_, best->place);
    led_ = best->place;
    clues.push_back(
        {led_, best->probability, best->probability > 0.5, best->inliers.count, best->evidence});
  }
  evidence_.weigh(span_of(clues), sameness, least, route, now);
  if (best == nullptr || !evidence_.earned(led_)) return nullptr;
  confidence = std::max(route.helped(led_, best->probability, least, true), least);
  route.arrive(led_, evidence_.of(led_)->outright, now.seconds);
  return best;
}

const pp_loop& Search::loop_to(const Candidate& found, double confidence) {
  const Keyframe::Facts& facts = keyframes->at(found.place)->facts;
  const Warp to_full =
      Warp::resizing(facts.size[0], facts.size[1], facts.full_size[0], facts.full_size[1]);
  const Verifier& verifier = session_.verifier();
  const pp_point* seen = &verifier.inliers[found.inliers.first];
  points_.assign(seen, seen + found.inliers.count);
  for (size_t n = found.inliers.first; n < found.inliers.first + found.inliers.count; ++n)
    points_.push_back(to_full.apply(verifier.origins[n].x(), verifier.origins[n].y()));
  return loop_ = {sizeof loop_,
                  facts.number,
                  confidence,
                  points_.data(),
                  &points_[found.inliers.count],
                  static_cast<int32_t>(found.inliers.count)};
}

}  // namespace placeprint
