#include "engine/judge.h"

#include <algorithm>
#include <cmath>

#include "engine/matching.h"

namespace placeprint {
namespace {

// Shares of the threshold: the least evidence that is probed, and that which a second part of a
// place needs to show that the first is no overlay.
constexpr float kWorthProbing = 0.4f, kSecondPart = 1;
constexpr float kMovedOverlay = 0.6f, kWariness = 0.45f;

// Chance gathers more from a frame that is full of a place's kind of thing. This is the summed
// likeness of the stray matches at which evidence counts as it is, in all and for each keypoint.
constexpr float kUsualStrays = 390, kUsualDensity = 0.4f;
constexpr float kLeastFactor = 0.55f, kMostFactor = 1.4f;

// A room of many separate views holds doors, lamps and chairs that the next room has too, and each
// view is one more chance of a match.
float for_its_views(const Stored& place) {
  return std::clamp(std::sqrt(static_cast<float>(place.photo_count) / 1.7f), 1.0f, 1.7f);
}

// A building that is all windows has few rare matches. It is known by their kind: this evidence
// grows as the whole frame's likeness sets the place above the next in the shortlist.
float by_its_kind(const Look& look, int place, const Fit& fit) {
  const std::vector<int32_t>& listed = look.shortlist.places;
  if (listed.size() < 3 || listed[0] != place) return 0;
  const float lead = look.cues.likeness[place] - look.cues.likeness[listed[1]];
  float common = 0;
  for (const int i : look.work.kept) common += look.work.likeness[look.work.matches.query[i]];
  return std::max(2.6f * fit.evidence * ramp(lead, 0.0065f, 0.012f),
                  common * ramp(lead, 0.008f, 0.014f));
}

// From 0 to 1: whether the inliers lie in the frame just as something laid over both pictures
// would, where they lie in the photo or as an exact copy that was only moved and resized.
float laid_over(const Verdict& verdict, const int16_t* photo_size, pp_point frame_size) {
  const pp_point own = verdict.warp.inverse().apply(verdict.centre.x, verdict.centre.y);
  const float shift = std::max(std::fabs(own.x / photo_size[0] - verdict.centre.x / frame_size.x),
                               std::fabs(own.y / photo_size[1] - verdict.centre.y / frame_size.y));
  const Slope slope = verdict.warp.slope(own.x, own.y);
  const float skew =
      std::max({std::fabs(slope.xy), std::fabs(slope.yx), std::fabs(slope.xx - slope.yy)}) /
      slope.yy;
  return shift >= 0 && skew >= 0 ? std::max(ramp(shift, 0.05f, 0.025f), ramp(skew, 0.025f, 0.012f))
                                 : 0;
}

}  // namespace

float against_strays(const Workspace& work) {
  float strays = 1;
  for (const int query : work.matches.query) strays += work.likeness[query];
  for (const int i : work.kept) strays -= work.likeness[work.matches.query[i]];
  const float usual =
      std::min(kUsualStrays, kUsualDensity * static_cast<float>(work.queries.size()));
  return std::clamp(usual / std::max(strays, 1.0f), kLeastFactor, kMostFactor);
}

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
  const float threshold = static_cast<float>(model_.settings.threshold);
  const float bar = model_.bars.size > 0 ? model_.bars[place] : threshold;
  const float by_kind = by_its_kind(look, place, fit);
  if (std::max({verdict.matched, fit.evidence, by_kind}) > kWorthProbing * threshold &&
      !weigh(rung, look, stored, fit, verdict, stop))
    return false;
  // A high bar keeps look-alikes out, and no look-alike agrees well.
  verdict.matched *= threshold / (bar - std::max(bar - threshold, 0.0f) *
                                            ramp(verdict.agreement.overall, 0.42f, 0.6f));
  verdict.matched /= for_its_views(stored);
  const float agreement = verdict.agreement.overall;
  const float known = by_kind * ramp(agreement, 0.25f, 0.4f);
  // Each further way of looking is one more chance of luck, so it has to agree well to count fully.
  const float share = rung.wary ? 1 - kWariness * ramp(agreement, 0.7f, 0.4f) : 1;
  for (float* evidence : {&verdict.matched, &verdict.unguarded})
    *evidence = std::max(*evidence, known) * share;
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
  if (agreement.overlaid == 0) return true;
  // Depth, too, leaves one part that fits and a rest that does not. But then the rest fits a map of
  // its own.
  Fit rest;
  if (!fit_the_rest(kernels_, look.work, stored, rest, stop)) return false;
  if (rest.evidence * verdict.matched >= kSecondPart * model_.settings.threshold * fit.evidence)
    agreement.overlaid = 0;
  // So do people and water in front of a place, so the doubt is only whole if the part never moved.
  agreement.overlaid *=
      kMovedOverlay +
      (1 - kMovedOverlay) * laid_over(verdict, stored.photo_sizes + 2 * fit.photo, frame_size_);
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
