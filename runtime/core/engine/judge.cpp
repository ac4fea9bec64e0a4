#include "engine/judge.h"

#include <algorithm>
#include <utility>

#include "engine/matching.h"

namespace placeprint {
namespace {

constexpr float kWorthProbing = 0.4f;  // of the threshold
constexpr float kMovedOverlay = 0.6f;  // the doubt that is left if the part has moved

}  // namespace

void Judge::clear(pp_point frame_size) {
  frame_size_ = frame_size;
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
  if (leader >= 0) enter(leader);
  if (!listed.empty()) enter(listed[0]);
  for (const auto& [_, place] : screened_) enter(place);
  for (size_t i = 0; i < std::min<size_t>(step.places, listed.size()); ++i) enter(listed[i]);
  return std::all_of(finalists_.begin(), finalists_.end(),
                     [&](int place) { return judge(rung, look, place, stop); });
}

bool Judge::judge(const Rung& rung, Look& look, int place, const Stop& stop) {
  Workspace& work = look.work;
  const Stored stored = model_.library[place];
  Fit fit;
  if (!match_place(kernels_, work, stored, kMaxQueries, rung.margin, fit, stop,
                   look.search_of(place, rung.margin)))
    return false;
  Guards guards(model_, look, place, fit);
  Verdict verdict{place};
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
  if (guards.utmost() > kWorthProbing * model_.settings.threshold &&
      !weigh(rung, look, fit, guards, verdict, stop))
    return false;
  if (stored.photo_count > 1 && verdict.probes.count > 0) {
    Fit second;
    if (!fit_other_photos(kernels_, work, stored, fit.photo, second, stop)) return false;
    guards.add_view(second);
  }
  guards.apply(rung, verdict);
  record(verdict);
  return true;
}

bool Judge::weigh(const Rung& rung, Look& look, const Fit& fit, const Guards& guards,
                  Verdict& verdict, const Stop& stop) {
  const Stored stored = model_.library[verdict.place];
  if (!prober_.probe(kernels_, look.work, model_.projection, stored, fit, rung.probes, stop))
    return false;
  Inliers found = inliers_of(look.work, stored, fit);
  found.count /= guards.views();
  Agreement& agreement = verdict.agreement = agreement_of(span_of(prober_.probes), found);
  verdict.probes = {probes.size(), prober_.probes.size()};
  for (const Probe& probe : prober_.probes)
    probes.emplace_back(probe).at = look.to_frame.apply(probe.at.x, probe.at.y);
  if (agreement.overlaid == 0) return true;
  // Depth, too, leaves one part that fits and a rest that does not. But then the rest fits a map of
  // its own.
  Fit rest;
  if (!fit_the_rest(kernels_, look.work, stored, rest, stop)) return false;
  if (guards.scaled(rest.evidence) >= model_.settings.threshold) agreement.overlaid = 0;
  // So do people and water in front of a place, so the doubt is only whole if the part never moved.
  agreement.overlaid *=
      kMovedOverlay +
      (1 - kMovedOverlay) * laid_over(verdict, stored.photo_sizes + 2 * fit.photo, frame_size_);
  return true;
}

// Each place keeps the verdict that matched most, and not the most trusted, and takes on the doubts
// of one that gathered more: a lucky look must not undo what a fuller one has found against it.
void Judge::record(const Verdict& verdict) {
  const auto own = std::find_if(verdicts.begin(), verdicts.end(),
                                [&](const Verdict& v) { return v.place == verdict.place; });
  if (own == verdicts.end()) return verdicts.push_back(verdict);
  const Verdict other = verdict.matched >= own->matched ? std::exchange(*own, verdict) : verdict;
  if (other.unguarded <= own->unguarded) return;
  Agreement& kept = own->agreement;
  kept.overlaid = std::max(kept.overlaid, other.agreement.overlaid);
  kept.misprinted = std::max(kept.misprinted, other.agreement.misprinted);
}

}  // namespace placeprint
