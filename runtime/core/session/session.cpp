#include "session/session.h"

#include <algorithm>
#include <cmath>

#include "features/queries.h"

namespace placeprint {
namespace {

constexpr uint32_t kAllCuts = (1 << PP_CUTS) - 1;
constexpr uint32_t kCountCuts = 1 << PP_CUT_KEYPOINTS | 1 << PP_CUT_PLACES;
constexpr float kLevelLead = 0.25f;  // the share by which another aspect must beat the level one
constexpr int kLeastMeasured = 16;   // keypoints: fewer say nothing of a stage's speed

// Long enough to show whether the right place was in the top tenth.
size_t shortlist_length(const Model& model) {
  int length = std::max((model.places() + 9) / 10, 17);
  for (const Rung& rung : model.settings.rungs)
    length = std::max({length, rung.screened + 1, rung.places + 1});
  return length;
}

}  // namespace

Session::Session(const Model& model, const pp_hooks& hooks, const Kernels& kernels)
    : model_(model),
      hooks_(hooks),
      kernels_(kernels),
      listed_(shortlist_length(model)),
      timer_(hooks_),
      shortlister_(model, kernels, hooks_),
      verifier_(model, kernels) {
  if (hooks.clock != nullptr) warm_up();
}

// Measures the stages' speeds on a synthetic frame. The first of the two runs only warms the
// caches.
void Session::warm_up() {
  constexpr int kWidth = 320, kHeight = 192;
  std::vector<uint8_t> pixels;
  for (int y = 0; y < kHeight; ++y)
    for (int x = 0; x < kWidth; ++x) {
      const int seed = y / 8 * 131 + x / 8 * 71;
      pixels.push_back(static_cast<uint8_t>(seed * seed % 251));
    }
  const Frame frame{pixels.data(), kWidth, kHeight, 1, kWidth, 1, 0};
  request_ = {frame, kWidth, kHeight, INFINITY, 1};
  for (const int keypoints : {kLeastMeasured, 96}) {
    timer_.costs = {};
    timer_.start(INFINITY, 0);
    level_.progress = {};
    const Step step{{kWidth, kHeight, 1}, 0, keypoints, 0, std::min(model_.places(), 2), 0};
    Rung rung = model_.settings.rungs[0];
    rung.aspects.clear();
    take(rung, step, {level_, {frame, Warp::plain(1, 0, 1, 0)}});
  }
}

const pp_result& Session::recognize(const Request& request) {
  timer_.start(request.budget_ms, listed_);
  request_ = request;
  narrowing_.set(model_, request.scope);
  result_ = {};
  decision_ = {};
  thorough_ = shortlister_.vote_failed = false;
  level_.progress = {};
  level_.cues.votes.clear();
  shortlist_.places.clear();
  level_.shortlist.places.clear();
  verifier_.clear(
      {static_cast<float>(request.full_width), static_cast<float>(request.full_height)});
  report(climb());
  narrowing_.apply(result_, reported_, shortlist_.places);
  point();
  if (result_.cut != 0) timer_.costs.doubt_unmeasured();
  timer_.close();
  return result_;
}

pp_reason Session::climb() {
  const Settings& settings = model_.settings;
  if (std::max(request_.full_width, request_.full_height) < settings.least_side)
    return PP_TOO_FEW_KEYPOINTS;
  for (const Rung& rung : settings.rungs) {
    const std::optional<Target> target = aim(rung);
    if (!target) continue;
    const std::optional<Step> step =
        plan_rung(rung, target->crop.frame, target->pass.progress, model_.places(), settings,
                  timer_.costs.expected(), timer_.left_ms());
    const bool finished = step && take(rung, *step, *target);
    result_.cut |= finished                             ? step->cut
                   : level_.progress.picture.width == 0 ? kAllCuts
                                                        : kCountCuts | (step ? step->cut : 0);
    thorough_ |= result_.cut == 0 && &target->pass == &level_ && rung.screened > 0 && !rung.network;
    if (rung.network && !step) continue;  // it cannot be cut down, but the next rung can
    if (timer_.lap(PP_DECIDE, 0, settled(rung)) || !finished) break;
  }
  // Running out of time is no reason to accept what would not have ended the ladder.
  const bool stands = thorough_ || decision_.confidence >= settings.rungs[0].sure;
  if (result_.cut != 0)
    return decision_.reason == PP_MATCHED && stands ? PP_MATCHED : PP_OUT_OF_TIME;
  return result_.keypoints == 0 ? PP_TOO_FEW_KEYPOINTS : decision_.reason;
}

// The candidate with most evidence, whose pose is the best known. Null if none has a pose.
const Candidate* Session::strongest_candidate() const {
  const Candidate* best = nullptr;
  for (const Candidate& one : verifier_.candidates)
    if (one.evidence > 0 && (best == nullptr || std::pair(one.evidence, best->place) >
                                                    std::pair(best->evidence, one.place)))
      best = &one;
  return best;
}

// Nothing, if the rung has nothing to add to this frame.
std::optional<Session::Target> Session::aim(const Rung& rung) {
  const Crop whole = request_.whole();
  const Candidate* strongest = strongest_candidate();
  double likeliest = 0;
  for (const Candidate& one : verifier_.candidates)
    likeliest = std::max(likeliest, one.probability);
  const bool first = &rung == model_.settings.rungs.data();
  if (likeliest < std::max(rung.likely, first ? 0 : request_.least_to_climb)) return std::nullopt;

  if (rung.network)
    return model_.network && !level_.work.rival.empty() ? std::optional<Target>({level_, whole})
                                                        : std::nullopt;
  if (rung.guided) {
    if (strongest == nullptr) return std::nullopt;
    const std::optional<Guide> guide = guide_for(
        whole, level_.progress.picture, strongest->warp,
        model_.library[strongest->place].photo_sizes + 2 * strongest->photo, strongest->centre);
    other_.progress = {};
    return guide ? std::optional<Target>({other_, guide->crop, guide, strongest->place})
                 : std::nullopt;
  }
  if (rung.zoom > 1) {
    const Crop crop = whole.part(rung);
    other_.progress = {};
    const bool shows_more =
        4 * std::max(crop.frame.width, crop.frame.height) >= 3 * model_.settings.side;
    return shows_more ? std::optional<Target>({other_, crop}) : std::nullopt;
  }
  if (rung.aspects.empty()) return Target{level_, whole};
  other_.share(level_);
  return Target{other_, whole};
}

// Decides on the candidates so far, and says whether a further rung is not worth its time.
bool Session::settled(const Rung& rung) {
  if (verifier_.candidates.empty()) return false;
  const pp_point middle{(request_.full_width - 1) / 2.0f, (request_.full_height - 1) / 2.0f};
  narrowing_.forget_twins(verifier_.candidates);
  score_candidates(model_, verifier_.candidates);
  decision_ = decide(model_, verifier_.candidates, middle, request_.min_confidence);
  if (thorough_ && decision_.reason == PP_AMBIGUOUS &&
      narrowing_.drop_distant(verifier_.candidates))
    return settled(rung);
  return decision_.reason == PP_MATCHED && decision_.confidence >= rung.sure &&
         (thorough_ || decision_.central);
}

bool Session::take(const Rung& rung, const Step& step, const Target& target) {
  if (rung.network) return consult_network(rung, step);
  Pass& pass = target.pass;
  if (!see(rung, step, target)) return false;
  bool worthwhile =
      pass.work.extrema.size() >= static_cast<size_t>(model_.settings.least_keypoints);
  if (worthwhile && !rung.aspects.empty() && !choose_aspect(rung, step, pass, worthwhile))
    return false;
  if (!worthwhile) return true;
  if (!describe(pass, step.keypoints)) return false;
  if (!shortlist(pass, rung.vote, listed_)) return false;
  if (&pass == &level_ || shortlist_.places.empty()) shortlist_ = pass.shortlist;

  Step done = step;
  done.keypoints = pass.progress.described;
  const int added = done.keypoints - static_cast<int>(pass.work.rival.size());
  const Candidate* strongest = strongest_candidate();
  const int leader = &pass == &level_ && strongest != nullptr ? strongest->place : target.place;
  const bool verified = verifier_.verify(rung, step, pass, leader, timer_.stop);
  return timer_.lap(PP_VERIFY, verify_units(added, done, rung), verified) && check_kept(rung, pass);
}

bool Session::consult_network(const Rung& rung, const Step& step) {
  if (!timer_.lap(PP_DESCRIBE, 0, verifier_.cells.describe(level_, timer_.stop))) return false;
  if (verifier_.cells.pass() == nullptr) return true;
  // As in `check_kept`, other places must not crowd out those that the caller asks about.
  const bool finished =
      (!narrowing_.has_rivals() || verifier_.cells.screen(narrowing_.kept, 2, timer_.stop)) &&
      verifier_.propose(rung, step, narrowing_.considered, timer_.stop);
  return timer_.lap(PP_VERIFY, 0, finished);
}

// When the caller has narrowed the search, verifies the best allowed places too, however many
// excluded ones rank above them.
bool Session::check_kept(const Rung& rung, Pass& pass) {
  if (!narrowing_.has_rivals()) return true;
  bool finished = shortlister_.rank(pass.cues, narrowing_.kept, 2, kept_, timer_.stop);
  std::vector<int32_t>& places = kept_.places;
  places.erase(std::remove_if(places.begin(), places.end(),
                              [&](int place) { return verifier_.was_finalist(place); }),
               places.end());
  finished = finished && verifier_.check(rung, pass, span_of(places), timer_.stop);
  return timer_.lap(PP_VERIFY, 0, finished);
}

// Makes the picture and finds its extrema, as far as the rung needs and earlier ones have not.
bool Session::see(const Rung& rung, const Step& step, const Target& target) {
  Pass& pass = target.pass;
  const auto detect = [&](Octaves octaves) {
    const FramePlan made{pass.work.picture.width, pass.work.picture.height, 1};
    return timer_.lap(PP_DETECT, detect_units(made, octaves),
                      kernels_.detect(pass.work, octaves, timer_.stop));
  };
  if (pass.progress.picture.width == 0) {
    const bool shrunk = kernels_.shrink(target.guide ? unwarped_ : pass.work, target.crop.frame,
                                        step.picture, timer_.stop);
    if (!timer_.lap(PP_SHRINK, shrink_units(target.crop.frame, step.picture), shrunk)) return false;
    pass.to_frame = target.crop.from_picture(step.picture);
    if (const std::optional<Guide>& guide = target.guide) {
      const Warp map = pass.to_frame.inverse() * guide->to_frame;
      if (!timer_.lap(
              PP_SHRINK, 0,
              kernels_.resample(pass.work, unwarped_.picture, map, guide->picture, timer_.stop)))
        return false;
      pass.to_frame = guide->to_frame;
    }
    if (!detect(model_.upright() ? Octaves::kCoarse : Octaves::kChained)) return false;
    pass.progress = {step.picture, !model_.upright(), 0};
    pass.turn({model_.upright() ? 0 : Aspect::kOwnAngle});
  }
  if (rung.coarse || pass.progress.fine) return true;
  return pass.progress.fine = detect(Octaves::kFinest);
}

bool Session::describe(Pass& pass, int keypoints) {
  const int sampled = static_cast<int>(pass.work.keypoints.size());
  const bool finished =
      describe_queries(kernels_, pass.work, model_.projection, keypoints, timer_.stop);
  const int count = pass.progress.described = static_cast<int>(pass.work.queries.size());
  result_.keypoints = std::max(result_.keypoints, count);
  return timer_.lap(PP_DESCRIBE, count - sampled >= kLeastMeasured ? count - sampled : 0, finished);
}

bool Session::shortlist(Pass& pass, bool vote, size_t length) {
  const double units =
      shortlist_units(pass.progress.described - pass.work.measured, model_.places());
  const bool finished =
      shortlister_.gather(pass.work, vote, narrowing_.considered, narrowing_.kept, pass.cues,
                          timer_.stop) &&
      shortlister_.rank(pass.cues, narrowing_.considered, length, pass.shortlist, timer_.stop);
  return timer_.lap(PP_SHORTLIST, units, finished);
}

// Tries each aspect on a few keypoints, and takes the one that gives some place the best shortlist
// score. `found` is false if the level one does best.
bool Session::choose_aspect(const Rung& rung, const Step& step, Pass& pass, bool& found) {
  if (rung.aspects.size() == 1) {
    pass.turn(rung.aspects[0]);
    return found = true;
  }
  int best = -1;
  float most = 0;
  for (int i = -1; i < static_cast<int>(rung.aspects.size()); ++i) {
    pass.turn(i < 0 ? Aspect{} : rung.aspects[i]);
    if (!describe(pass, step.trial_keypoints) || !shortlist(pass, rung.vote, 1)) return false;
    if (pass.shortlist.places.empty()) break;
    const float score = model_.signatures.count > 0 ? pass.cues.similarity[pass.shortlist.places[0]]
                                                    : pass.shortlist.lead;
    if (i < 0 || score > most) best = i, most = score + (i < 0) * kLevelLead * std::fabs(score);
  }
  found = best >= 0;
  if (found) pass.turn(rung.aspects[best]);
  return true;
}

void Session::report(pp_reason reason) {
  const std::vector<Candidate>& candidates = verifier_.candidates;
  reported_.clear();
  // A place beside the most central one scores no higher than it.
  for (const Candidate& candidate : candidates)
    reported_.push_back(
        {candidate.place,
         std::min(candidate.score, reported_.empty() ? INFINITY : reported_.back().score)});
  for (size_t i = 0; candidates.empty() && i < std::min<size_t>(shortlist_.places.size(), 3); ++i)
    reported_.push_back({shortlist_.places[i], 0});

  result_.size = sizeof result_;
  result_.place = -1;
  result_.reason = reason;
  result_.confidence = reason == PP_OUT_OF_TIME ? 0 : decision_.confidence;
  result_.candidates = reported_.data();
  result_.candidate_count = static_cast<int32_t>(reported_.size());
  result_.shortlist = shortlist_.places.data();
  result_.shortlist_count = static_cast<int32_t>(shortlist_.places.size());
  result_.timings_ms = timer_.timings_ms.data();
  if (candidates.empty()) return;
  const Candidate& best = candidates[0];
  result_.inliers = verifier_.inliers.data() + best.inliers.first;
  result_.inlier_count = static_cast<int32_t>(best.inliers.count);
  if (reason != PP_MATCHED) return;
  result_.place = best.place;
  result_.mirrored = best.mirrored;
}

// Says where each named place lies.
void Session::point() {
  placements_.clear();
  if (result_.place < 0) return check_expected();
  // A small error in the map is a large one in a pose.
  const bool precise = request_.precise || request_.camera.focal_x > 0;
  refiner_.locate(
      verifier_,
      result_.cut == 0 ? std::max(request_.min_confidence, model_.settings.min_confidence) : 1,
      level_, request_.whole(), precise, other_.work, placements_, timer_.stop);
  placements_.erase(
      std::remove_if(placements_.begin(), placements_.end(),
                     [&](const Placement& one) { return !narrowing_.keeps(one.place); }),
      placements_.end());
  writer_.report(span_of(placements_), request_.camera, request_.full_width, request_.full_height,
                 result_);
}

// Also verifies the places that a route expects. This runs after the decision, and does not change
// it.
void Session::check_expected() {
  if (level_.work.rival.empty() || level_.progress.described == 0 || result_.cut != 0) return;
  const ptrdiff_t inliers =
      result_.inliers != nullptr ? result_.inliers - verifier_.inliers.data() : 0;
  const std::vector<Rung>& rungs = model_.settings.rungs;
  const Rung& rung = *std::max_element(
      rungs.begin(), rungs.end(), [](const Rung& a, const Rung& b) { return a.probes < b.probes; });
  std::vector<int32_t> places;
  for (const int place : request_.expected)
    if (narrowing_.keeps(place)) places.push_back(place);
  verifier_.check(rung, level_, span_of(places), timer_.stop);
  if (!places.empty()) score_candidates(model_, verifier_.candidates);
  if (result_.inliers != nullptr) result_.inliers = verifier_.inliers.data() + inliers;
  timer_.lap(PP_VERIFY, 0, true);
}

}  // namespace placeprint
