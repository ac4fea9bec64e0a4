#include "engine/judge.h"

#include <algorithm>

#include "engine/matching.h"

namespace placeprint {
namespace {

// Shares of the threshold: the least evidence that is probed, and that which a second part of a
// place needs to show that the first is no overlay.
constexpr float kWorthProbing = 0.4f, kSecondPart = 1;

// Chance gathers more from a frame that is full of a place's kind of thing. This is the summed
// likeness of the stray matches at which evidence counts as it is, and the bounds of the factor.
constexpr float kUsualStrays = 390, kLeastFactor = 0.55f, kMostFactor = 1.12f;

float against_strays(const Workspace& work) {
  float strays = 1;
  for (const int query : work.matches.query) strays += work.likeness[query];
  for (const int i : work.kept) strays -= work.likeness[work.matches.query[i]];
  return std::clamp(kUsualStrays / std::max(strays, 1.0f), kLeastFactor, kMostFactor);
}

}  // namespace

void Judge::clear() {
  verdicts.clear();
  inliers.clear();
  origins.clear();
  probes.clear();
}

// A long list is screened first, with the strongest keypoints and a narrow search. Its head, the
// leader and those that did best are then judged in full.
bool Judge::verify(const Rung& rung, const Step& step, Look& look, int leader, const Stop& stop) {
  const std::vector<int32_t>& listed = look.shortlist.places;
  if (!find_rivals(kernels_, look.work, model_.background, step.keypoints, rung.margin, stop))
    return false;
  screened_.clear();
  for (size_t i = 1; i < std::min<size_t>(step.screened, listed.size()); ++i) {
    Fit fit;
    if (listed[i] == leader) continue;
    if (!match_place(kernels_, look.work, model_.library[listed[i]], rung.trial_keypoints,
                     model_.settings.screening_margin, fit, stop))
      return false;
    screened_.emplace_back(-fit.evidence, listed[i]);
  }
  std::sort(screened_.begin(), screened_.end());

  finalists_.clear();
  const auto enter = [&](int place) {
    if (finalists_.size() < static_cast<size_t>(step.places) &&
        std::find(finalists_.begin(), finalists_.end(), place) == finalists_.end())
      finalists_.push_back(place);
  };
  if (!listed.empty()) enter(listed[0]);
  if (leader >= 0) enter(leader);
  for (const auto& [_, place] : screened_) enter(place);
  for (size_t i = 0; i < std::min<size_t>(step.places, listed.size()); ++i) enter(listed[i]);
  return std::all_of(finalists_.begin(), finalists_.end(),
                     [&](int place) { return judge(rung, look, place, stop); });
}

bool Judge::judge(const Rung& rung, Look& look, int place, const Stop& stop) {
  Workspace& work = look.work;
  const Stored stored = model_.library[place];
  Fit fit;
  if (!match_place(kernels_, work, stored, kMaxQueries, rung.margin, fit, stop)) return false;
  Verdict verdict{place, fit.evidence * against_strays(work), fit.evidence};
  if (model_.bars.size > 0)
    verdict.matched *= static_cast<float>(model_.settings.threshold) / model_.bars[place];
  if (!work.kept.empty()) {
    verdict.photo = fit.photo;
    verdict.warp = look.to_frame * fit.warp;
    outline_of(stored, fit, verdict.outline);
    for (pp_point& corner : verdict.outline) corner = look.to_frame.apply(corner.x, corner.y);
    verdict.inliers = {inliers.size(), work.kept.size()};
    for (const int i : work.kept)
      inliers.push_back(look.to_frame.apply(work.matches.to_x[i], work.matches.to_y[i]));
    for (const int i : work.kept) origins.push_back({stored.poses[work.matches.keypoint[i]]});
    spread_of({&inliers[verdict.inliers.first], verdict.inliers.count}, verdict.centre,
              verdict.spread);
    verdict.mirrored = work.aspect.mirrored != look.to_frame.mirrors();
  }
  if (verdict.matched > kWorthProbing * model_.settings.threshold &&
      !weigh(rung, look, stored, fit, verdict, stop))
    return false;
  record(verdict);
  return true;
}

bool Judge::weigh(const Rung& rung, Look& look, const Stored& stored, const Fit& fit,
                  Verdict& verdict, const Stop& stop) {
  if (!prober_.probe(kernels_, look.work, model_.projection, stored, fit, rung.probes, stop))
    return false;
  Agreement& agreement = verdict.agreement =
      agreement_of(span_of(prober_.probes), inliers_of(look.work, stored, fit));
  verdict.probes = {probes.size(), prober_.probes.size()};
  for (const Probe& probe : prober_.probes)
    probes.emplace_back(probe).at = look.to_frame.apply(probe.at.x, probe.at.y);
  if (rung.wary) agreement.be_wary();
  if (agreement.overlaid == 0) return true;
  // Depth, too, leaves one part that fits and a rest that does not. But then the rest fits a map of
  // its own.
  Fit rest;
  if (!fit_the_rest(kernels_, look.work, stored, rest, stop)) return false;
  if (rest.evidence * verdict.matched >= kSecondPart * model_.settings.threshold * fit.evidence)
    agreement.overlaid = 0;
  return true;
}

// Each place keeps the verdict that matched most, and not the most trusted: that would let one
// lucky look undo what a fuller one had found against it.
void Judge::record(const Verdict& verdict) {
  const auto own = std::find_if(verdicts.begin(), verdicts.end(),
                                [&](const Verdict& v) { return v.place == verdict.place; });
  if (own == verdicts.end())
    verdicts.push_back(verdict);
  else if (verdict.matched >= own->matched)
    *own = verdict;
}

}  // namespace placeprint
