#include "engine/guards.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

// The summed likeness of the stray matches at which evidence counts as it is, in all and for each
// keypoint, and the bounds of the factor.
constexpr float kUsualStrays = 370, kUsualDensity = 0.38f;
constexpr float kLeastFactor = 0.55f, kMostFactor = 1.6f;
constexpr int kViewsOfAKind = 3;  // fewer show one layout, which a look-alike may have too
constexpr float kWariness = 0.45f;
// Of the threshold: enough for a name, but not to end the ladder early or to outweigh a doubt.
constexpr float kMostWitnessed = 1.25f;
constexpr float kChance = 2.5f;  // the evidence that a view gathers from almost any frame

// A building that is all windows has few rare matches. It is known by their kind.
float by_its_kind(const Look& look, float lead, const Fit& fit) {
  float common = 0;
  for (const int i : look.work.kept) common += look.work.likeness[look.work.matches.query[i]];
  return std::max(2.6f * fit.evidence * ramp(lead, 0.002f, 0.01f),
                  1.5f * common * ramp(lead, 0.004f, 0.011f));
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

Guards::Guards(const Model& model, const Look& look, int place, const Fit& fit)
    : threshold_(static_cast<float>(model.settings.threshold)),
      bar_(model.bars.size > 0 ? model.bars[place] : threshold_),
      evidence_(fit.evidence),
      rated_(model.upright()) {
  // Extractor 1's threshold was calibrated on plain evidence.
  if (!rated_) return;
  strays_ = against_strays(look.work);
  // Where strays abound, look-alikes gather more still.
  bar_ *= std::clamp(1.05f / strays_, 1.0f, 1.25f);
  sharp_ = ramp(inliers_of(look.work, model.library[place], fit).likeness, 0.9f, 1.1f);
  // A room of many separate views holds doors, lamps and chairs that the next room has too.
  const int views = model.library[place].photo_count;
  views_ = std::clamp(std::sqrt(static_cast<float>(views) / 1.7f), 1.0f, 1.7f);
  const float lead = look.lead_of(place);
  if (views >= kViewsOfAKind)
    by_kind_ = by_its_kind(look, lead, fit);
  else
    witnessed_ = 1 + ramp(lead, 0.0035f, 0.007f) * (1 - sharp_);  // a shared part sways it too
}

void Guards::add_view(const Fit& fit) {
  if (rated_) evidence_ += std::max(fit.evidence - kChance, 0.0f);
}

float Guards::utmost() const {
  return std::max(evidence_ * witnessed_ * std::max(strays_, 1.0f), by_kind_);
}

void Guards::apply(const Rung& rung, Verdict& verdict) const {
  const float agreement = verdict.agreement.overall;
  // A high bar keeps look-alikes out, and no look-alike agrees well.
  const float bar = bar_ - std::max(bar_ - threshold_, 0.0f) * ramp(agreement, 0.42f, 0.6f);
  // Few strays count for a place only if its inliers and its probes both do better than chance.
  const float beyond_chance =
      ramp(static_cast<float>(verdict.inliers.count), 8, 16) * ramp(agreement, 0.1f, 0.2f);
  const float strays = std::min(strays_, 1.0f) + 0.52f * ramp(strays_, 1, 1.45f) * beyond_chance;
  // In a light that lets some parts match this well, the rest of a true place would agree too.
  const float partial = 1 - 0.35f * sharp_ * ramp(agreement, 0.38f, 0.26f);
  const float known = by_kind_ * ramp(agreement, 0.16f, 0.3f);
  // Each further way of looking is one more chance of luck, so it has to agree well to count fully.
  const float share = rung.wary ? 1 - kWariness * ramp(agreement, 0.7f, 0.4f) : 1;
  const float own =
      evidence_ * std::max(strays * partial, kLeastFactor) / views_ * threshold_ / bar;
  const float witnessed = std::min(own * witnessed_, kMostWitnessed * threshold_);
  verdict.matched = share * std::max({own, witnessed, known});
  verdict.unguarded = share * std::max(evidence_, known);
  if (!rated_) verdict.agreement.bonus = 0;
}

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

}  // namespace placeprint
