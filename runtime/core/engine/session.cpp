#include "engine/session.h"

#include <algorithm>
#include <cmath>

#include "engine/matching.h"
#include "engine/queries.h"

namespace placeprint {
namespace {

constexpr uint32_t kAllCuts = (1 << PP_CUTS) - 1;
constexpr float kWorthProbing = 0.5f;  // of the threshold: probes at most double the evidence
constexpr int kLeastMeasured = 16;     // keypoints: fewer say nothing of a stage's speed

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
      shortlister_(model, kernels, hooks_) {
  if (hooks.clock != nullptr) warm_up();
}

// Learns what the stages cost here, from a made-up frame. The first run only wakes them.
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
    take(model_.settings.rungs[0], step, {frame, 0, 0}, level_);
  }
}

const pp_result& Session::recognize(const Request& request) {
  timer_.start(request.budget_ms, listed_);
  request_ = request;
  allowed_.assign(request.only != nullptr ? model_.places() : 0, 0);
  for (int i = 0; i < request.only_count; ++i) allowed_[request.only[i]] = 1;
  result_ = {};
  decision_ = {};
  level_.progress = {};
  level_.cues.votes.clear();
  shortlister_.vote_failed = false;
  shortlist_.places.clear();
  verdicts_.clear();
  inliers_.clear();
  probes_.clear();
  thorough_ = sure_ = false;
  report(climb());
  if (result_.cut != 0) timer_.costs.doubt_unmeasured();
  timer_.close();
  return result_;
}

pp_reason Session::climb() {
  const Settings& settings = model_.settings;
  if (std::max(request_.full_width, request_.full_height) < settings.least_side)
    return PP_TOO_FEW_KEYPOINTS;
  for (const Rung& rung : settings.rungs) {
    const Crop crop = crop_for(rung);
    const bool shows_more =
        rung.zoom == 1 || 4 * std::max(crop.frame.width, crop.frame.height) >= 3 * settings.side;
    if (!shows_more ||
        rung.hint * settings.threshold > (verdicts_.empty() ? 0 : verdicts_[0].score))
      continue;

    Look& look = rung.zoom == 1 && rung.aspects.empty() ? level_ : other_;
    if (&look == &other_)
      look.progress =
          rung.zoom > 1 ? Progress{} : Progress{level_.progress.picture, level_.progress.fine, 0};
    const std::optional<Step> step = plan_rung(rung, crop.frame, look.progress, model_.places(),
                                               settings, timer_.costs.expected(), timer_.left_ms());
    if (step) result_.cut |= step->cut;
    const bool finished = step && take(rung, *step, crop, look);
    thorough_ |= finished && step->cut == 0 && &look == &level_ && rung.screened > 0;
    const bool enough = settled(rung);
    timer_.lap(PP_DECIDE, 0, true);
    if (!finished)
      result_.cut |=
          level_.progress.picture.width == 0 ? kAllCuts : kAllCuts & ~(1 << PP_CUT_RESOLUTION);
    if (!finished || enough) break;
  }
  if (result_.cut != 0)
    return decision_.reason == PP_MATCHED && decision_.clear && (thorough_ || sure_)
               ? PP_MATCHED
               : PP_OUT_OF_TIME;
  return level_.progress.described == 0 && verdicts_.empty() ? PP_TOO_FEW_KEYPOINTS
                                                             : decision_.reason;
}

// Decides on the verdicts so far, and says whether a further rung is not worth its time.
bool Session::settled(const Rung& rung) {
  if (verdicts_.empty()) return false;
  const Settings& settings = model_.settings;
  const pp_point middle{(request_.full_width - 1) / 2.0f, (request_.full_height - 1) / 2.0f};
  decision_ =
      decide(verdicts_, span_of(probes_), shortlist_, middle, settings, request_.min_confidence);
  const Verdict& best = verdicts_[0];
  sure_ =
      level_.progress.fine || (best.agreement.overall >= rung.agreement && !best.agreement.printed);
  const bool unrivalled =
      decision_.reason == PP_MATCHED && decision_.clear && decision_.central && sure_;
  return best.score >= rung.sure * settings.threshold && best.agreement.overall >= rung.agreement &&
         (thorough_ || unrivalled);
}

Session::Crop Session::crop_for(const Rung& rung) const {
  Crop crop{request_.frame, 0, 0};
  Frame& part = crop.frame;
  part.width = static_cast<int>(std::ceil(part.width / rung.zoom));
  part.height = static_cast<int>(std::ceil(part.height / rung.zoom));
  crop.left = static_cast<int>(rung.x * (request_.frame.width - part.width));
  crop.top = static_cast<int>(rung.y * (request_.frame.height - part.height));
  part.pixels += crop.top * part.row_stride + crop.left * part.pixel_stride;
  return crop;
}

bool Session::take(const Rung& rung, const Step& step, const Crop& crop, Look& look) {
  if (!see(rung, step, crop, look)) return false;
  bool worthwhile =
      look.work.extrema.size() >= static_cast<size_t>(model_.settings.least_keypoints);
  if (worthwhile && !rung.aspects.empty() && !choose_aspect(rung, step, look, worthwhile))
    return false;
  if (!worthwhile) return true;
  if (!shortlist(look, step.keypoints, rung.vote, listed_)) return false;
  if (&look == &level_ || shortlist_.places.empty()) shortlist_ = look.shortlist;
  return verify(rung, step, look);
}

// Makes the picture and finds its extrema, as far as the rung needs and earlier ones have not.
bool Session::see(const Rung& rung, const Step& step, const Crop& crop, Look& look) {
  Workspace& work = look.work;
  const auto detect = [&](Octaves octaves) {
    return timer_.lap(PP_DETECT, detect_units(step.picture, octaves),
                      kernels_.detect(work, octaves, timer_.stop));
  };
  if (look.progress.picture.width == 0) {
    const Octaves first = model_.upright() ? Octaves::kCoarse : Octaves::kChained;
    if (!timer_.lap(PP_SHRINK, shrink_units(crop.frame, step.picture),
                    kernels_.shrink(work, crop.frame, step.picture, timer_.stop)) ||
        !detect(first))
      return false;
    const float x = static_cast<float>(request_.full_width) / request_.frame.width;
    const float y = static_cast<float>(request_.full_height) / request_.frame.height;
    look.zoom_x = x * crop.frame.width / step.picture.width;
    look.zoom_y = y * crop.frame.height / step.picture.height;
    look.shift_x = x * crop.left + (look.zoom_x - 1) / 2;
    look.shift_y = y * crop.top + (look.zoom_y - 1) / 2;
    look.progress = {step.picture, first == Octaves::kChained, 0};
    look.cues.looks = 0;
    set_aspect(work, {model_.upright() ? 0 : Aspect::kOwnAngle});
  } else if (&look != &level_ && rung.zoom == 1) {
    // The level look's pyramid is shared, not copied.
    work.forget_descriptors();
    work.picture = level_.work.picture, work.octaves = level_.work.octaves;
    work.first_octave = level_.work.first_octave, work.extrema = level_.work.extrema;
    look.zoom_x = level_.zoom_x, look.shift_x = level_.shift_x;
    look.zoom_y = level_.zoom_y, look.shift_y = level_.shift_y;
  }
  if (rung.coarse || look.progress.fine) return true;
  return look.progress.fine = detect(Octaves::kFinest);
}

bool Session::shortlist(Look& look, int keypoints, bool vote, size_t length) {
  const int before = static_cast<int>(look.work.queries.size()),
            sampled = static_cast<int>(look.work.keypoints.size());
  const bool described =
      describe_queries(kernels_, look.work, model_.projection, keypoints, timer_.stop);
  const int count = look.progress.described = static_cast<int>(look.work.queries.size());
  result_.keypoints = std::max(result_.keypoints, count);
  return timer_.lap(PP_DESCRIBE, count - sampled >= kLeastMeasured ? count - sampled : 0,
                    described) &&
         timer_.lap(
             PP_SHORTLIST, shortlist_units(count - before, model_.places()),
             shortlister_.gather(look.work, vote, look.cues, timer_.stop) &&
                 shortlister_.rank(look.cues, allowed_, length, look.shortlist, timer_.stop));
}

// Tries each aspect on a few keypoints, and takes that under which some place stands out most.
// None is found if the level one does best.
bool Session::choose_aspect(const Rung& rung, const Step& step, Look& look, bool& found) {
  const auto set = [&](const Aspect& aspect) {
    set_aspect(look.work, aspect);
    look.cues.looks = 0;
  };
  int best = -1;
  float most = 0;
  for (int i = -1; i < static_cast<int>(rung.aspects.size()); ++i) {
    set(i < 0 ? Aspect{} : rung.aspects[i]);
    if (!shortlist(look, step.trial_keypoints, rung.vote, 1)) return false;
    if (look.shortlist.places.empty()) break;
    const int place = look.shortlist.places[0];
    const float score =
        model_.signatures.count > 0 ? look.cues.likeness[place] : look.shortlist.leads[0];
    if (i < 0 || score > most) best = i, most = score;
  }
  found = best >= 0;
  if (found) set(rung.aspects[best]);
  return true;
}

// A long list is screened first, with the strongest keypoints and a narrow search. Its head, the
// leader so far and those that did best are then judged in full.
bool Session::verify(const Rung& rung, const Step& step, Look& look) {
  const Settings& settings = model_.settings;
  const std::vector<int32_t>& listed = look.shortlist.places;
  const int added = static_cast<int>(look.work.queries.size() - look.work.rival.size());
  bool going =
      find_rivals(kernels_, look.work, model_.background, step.keypoints, rung.margin, timer_.stop);
  screened_.clear();
  for (size_t i = 0; going && i < std::min<size_t>(step.screened, listed.size()); ++i) {
    Fit fit;
    going = match_place(kernels_, look.work, model_.library[listed[i]],
                        settings.screening_keypoints, settings.screening_margin, fit, timer_.stop);
    screened_.push_back({listed[i], fit.evidence});
  }
  std::sort(screened_.begin(), screened_.end(), [](const Verdict& a, const Verdict& b) {
    return a.matched != b.matched ? a.matched > b.matched : a.place < b.place;
  });

  finalists_.clear();
  const auto enter = [&](int place) {
    if (finalists_.size() < static_cast<size_t>(step.places) &&
        std::find(finalists_.begin(), finalists_.end(), place) == finalists_.end())
      finalists_.push_back(place);
  };
  if (!listed.empty()) enter(listed[0]);
  if (&look == &level_ && !verdicts_.empty()) enter(verdicts_[0].place);
  for (const Verdict& verdict : screened_) enter(verdict.place);
  for (size_t i = 0; i < std::min<size_t>(step.places, listed.size()); ++i) enter(listed[i]);
  for (const int place : finalists_) going = going && judge(rung, look, place);
  Step done = step;
  done.keypoints = look.progress.described;
  return timer_.lap(PP_VERIFY, verify_units(added, done, rung, settings), going);
}

bool Session::judge(const Rung& rung, Look& look, int place) {
  Workspace& work = look.work;
  const Stored stored = model_.library[place];
  Fit fit;
  if (!match_place(kernels_, work, stored, kMaxQueries, rung.margin, fit, timer_.stop))
    return false;
  const float threshold = static_cast<float>(model_.settings.threshold);
  Verdict verdict{place, fit.evidence, fit.evidence};
  if (model_.bars.size > 0) verdict.evidence *= threshold / model_.bars[place];
  if (verdict.evidence > kWorthProbing * threshold) {
    if (!prober_.probe(kernels_, work, model_.projection, stored, fit, rung.probes, timer_.stop))
      return false;
    verdict.agreement = agreement_of(span_of(prober_.probes), inliers_of(work, stored, fit));
    verdict.evidence *= verdict.agreement.trust;
    verdict.probes = {probes_.size(), prober_.probes.size()};
    for (const Probe& probe : prober_.probes)
      probes_.emplace_back(probe).at = look.in_frame(probe.at);
  }
  if (!work.kept.empty()) {
    for (Warp* warp : {&fit.warp, &fit.affine})
      *warp = warp->then(look.zoom_x, look.shift_x, look.zoom_y, look.shift_y);
    verdict.photo = fit.photo, verdict.mirrored = work.aspect.mirrored, verdict.warp = fit.warp;
    outline_of(stored, fit, verdict.outline);
    verdict.inliers = {inliers_.size(), work.kept.size()};
    for (const int i : work.kept)
      inliers_.push_back(look.in_frame({work.matches.to_x[i], work.matches.to_y[i]}));
    spread_of({&inliers_[verdict.inliers.first], verdict.inliers.count}, verdict.centre,
              verdict.spread);
  }
  record(verdict);
  return true;
}

// Each place keeps the verdict that matched most, and not the most trusted: that would let one
// lucky look undo what a fuller one had found against it.
void Session::record(const Verdict& verdict) {
  const auto own = std::find_if(verdicts_.begin(), verdicts_.end(),
                                [&](const Verdict& v) { return v.place == verdict.place; });
  if (own == verdicts_.end())
    verdicts_.push_back(verdict);
  else if (verdict.matched >= own->matched)
    *own = verdict;
}

void Session::report(pp_reason reason) {
  candidates_.clear();
  // A place that gave way to the best scores no higher than it.
  for (const Verdict& verdict : verdicts_)
    candidates_.push_back(
        {verdict.place,
         std::min(verdict.score, candidates_.empty() ? INFINITY : candidates_.back().score)});
  for (size_t i = 0; verdicts_.empty() && i < std::min<size_t>(shortlist_.places.size(), 3); ++i)
    candidates_.push_back({shortlist_.places[i], 0});

  result_.size = sizeof result_;
  result_.place = -1;
  result_.reason = reason;
  result_.confidence = reason == PP_OUT_OF_TIME ? 0 : decision_.confidence;
  result_.candidates = candidates_.data();
  result_.candidate_count = static_cast<int32_t>(candidates_.size());
  result_.shortlist = shortlist_.places.data();
  result_.shortlist_count = static_cast<int32_t>(shortlist_.places.size());
  result_.timings_ms = timer_.timings_ms.data();
  if (verdicts_.empty()) return;
  const Verdict& best = verdicts_[0];
  result_.inliers = inliers_.data() + best.inliers.first;
  result_.inlier_count = static_cast<int32_t>(best.inliers.count);
  if (reason != PP_MATCHED) return;
  result_.place = best.place;
  result_.mirrored = best.mirrored;
  result_.outline = best.outline;
}

}  // namespace placeprint
