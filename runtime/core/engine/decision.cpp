#include "engine/decision.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr float kSure = 2;  // times the threshold: evidence that a deeper look would not overturn
// Only a place that agrees this well can tell a look-alike's misses from those of depth and light.
constexpr float kExact = 0.65f;
constexpr float kLevel = 0.85f;  // the share of its agreement from which another is as good
// The next stop on a path shares the distant view, and little else. So a place that agrees no more
// than by chance keeps only a share against one that agrees clearly better.
constexpr float kChance = 0.18f, kClearly = 0.08f, kOutshone = 0.6f;
constexpr float kGuess = 0.9f;     // of the threshold
constexpr float kOutdone = 0.25f;  // the share of its evidence that such a look-alike keeps

bool within(pp_point point, const Verdict& verdict) {
  for (int i = 0; i < 4; ++i) {
    const pp_point a = verdict.outline[(i + 3) % 4], b = verdict.outline[i];
    if (((b.x - a.x) * (point.y - a.y) < (b.y - a.y) * (point.x - a.x)) != verdict.mirrored)
      return false;
  }
  return true;
}

float squared_gap(pp_point a, pp_point b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

// Sets each verdict's score. Between look-alikes, only what differs is weighed.
void score(std::vector<Verdict>& verdicts, Span<Probe> probes, float threshold) {
  const auto own = [&](const Verdict& v) {
    return Span<Probe>{probes.data + v.probes.first, v.probes.count};
  };
  for (Verdict& verdict : verdicts) {
    verdict.score = verdict.evidence();
    verdict.outshone = false;
    for (const Verdict& other : verdicts) {
      if (&other == &verdict || std::min(verdict.evidence(), other.evidence()) < threshold ||
          side_by_side(verdict, other))
        continue;
      if (other.agreement.overall >= kExact && other.evidence() > kOutdone * verdict.evidence() &&
          told_apart(own(other), own(verdict), (other.spread.x + other.spread.y) / 6))
        verdict.score = std::min(verdict.score, kOutdone * other.evidence());
      verdict.outshone |= verdict.agreement.overall < kChance &&
                          other.agreement.overall > verdict.agreement.overall + kClearly;
    }
    if (verdict.outshone) verdict.score *= kOutshone;
  }
}

// The verdict that stands for the frame. They come strongest first.
const Verdict& choose(const std::vector<Verdict>& verdicts, float beside, pp_point middle) {
  const Verdict* best = &verdicts[0];
  for (const Verdict& v : verdicts)
    if (v.score >= beside && side_by_side(verdicts[0], v) &&
        squared_gap(v.centre, middle) < squared_gap(best->centre, middle))
      best = &v;
  // Of the places that claim that part of the frame, the strongest stands for it.
  return *std::find_if(verdicts.begin(), verdicts.end(),
                       [&](const Verdict& v) { return &v == best || !side_by_side(*best, v); });
}

// The most that another place can claim against the first.
float rival_of(const std::vector<Verdict>& verdicts, float beside, float threshold) {
  const Verdict& best = verdicts[0];
  float rival = 0;
  for (size_t i = 1; i < verdicts.size(); ++i) {
    const Verdict& v = verdicts[i];
    float claim = v.score;
    if (side_by_side(best, v)) {
      if (v.score >= beside) continue;
    } else if (best.agreement.overall < kExact || !(v.score < v.matched / 2)) {
      // Neither doubt about one place nor a bonus for the other may settle it between them, unless
      // the best fits exactly and the probes speak against its rival.
      claim = std::max(claim, v.matched * best.agreement.trust() * (v.outshone ? kOutshone : 1));
    }
    claim *= v.unguarding() / best.unguarding();
    // A rival that is truly in view needs a wider lead than one that chance made.
    claim *= 1 + 0.3f * ramp(v.agreement.overall, kChance, 0.3f) *
                     ramp(v.score, threshold / 2, threshold);
    // Look-alikes that were not told apart are level, whichever happens to have more inliers.
    if (v.score == v.evidence() && v.score >= kSure * threshold &&
        v.agreement.overall >= kLevel * best.agreement.overall && v.agreement.bonus > 0 &&
        !side_by_side(best, v))
      claim = std::max(claim, std::min(2 * v.score, best.score));
    rival = std::max(rival, claim);
  }
  return rival;
}

// Whether a place that the shortlist puts near the best one has no verdict. The second always
// counts as near: among a few places, scores cannot show a tie.
bool pending(const std::vector<Verdict>& verdicts, const Shortlist& shortlist, double close_share) {
  const std::vector<int32_t>& places = shortlist.places;
  const size_t own = std::find(places.begin(), places.end(), verdicts[0].place) - places.begin();
  for (size_t i = 0; i < places.size(); ++i)
    if (std::none_of(verdicts.begin(), verdicts.end(),
                     [&](const Verdict& v) { return v.place == places[i]; }))
      return i < 2 || own == places.size() || shortlist.leads[own] <= 0 ||
             shortlist.leads[i] >= close_share * shortlist.leads[own];
  return false;
}

}  // namespace

bool side_by_side(const Verdict& a, const Verdict& b) {
  const bool apart = std::fabs(a.centre.x - b.centre.x) > 1.2f * (a.spread.x + b.spread.x) ||
                     std::fabs(a.centre.y - b.centre.y) > 1.2f * (a.spread.y + b.spread.y);
  return apart && !(within(a.centre, b) && within(b.centre, a));
}

Decision decide(std::vector<Verdict>& verdicts, Span<Probe> probes, const Shortlist& shortlist,
                pp_point middle, const Settings& settings, double min_confidence) {
  const float threshold = static_cast<float>(settings.threshold);
  score(verdicts, probes, threshold);
  // Bars and strays guard against strangers. Between places, what fits best comes first.
  const auto standing = [&](const Verdict& v) {
    return std::pair(v.score >= kGuess * threshold, v.score * v.unguarding());
  };
  std::sort(verdicts.begin(), verdicts.end(), [&](const Verdict& a, const Verdict& b) {
    return standing(a) != standing(b) ? standing(a) > standing(b) : a.place < b.place;
  });
  const float beside = std::min(kSure * threshold, std::max(threshold, verdicts[0].score / 2));
  const auto chosen = verdicts.begin() + (&choose(verdicts, beside, middle) - verdicts.data());
  std::rotate(verdicts.begin(), chosen, chosen + 1);
  const Verdict& best = verdicts[0];
  const float rival = rival_of(verdicts, beside, threshold),
              share = best.score > 0 ? rival / best.score : 1;

  Decision decision;
  const double support = settings.evidence_curve.at(best.score);
  decision.confidence = std::min(support, settings.lead_curve.at(share));
  if (decision.confidence >= min_confidence && decision.confidence > 0)
    decision.reason = PP_MATCHED;
  else if (support >= min_confidence && rival >= threshold)
    decision.reason = PP_AMBIGUOUS;
  decision.clear =
      share < settings.clear_lead && !pending(verdicts, shortlist, settings.close_share);
  decision.central = best.inliers.count > 0 && within(middle, best);
  return decision;
}

}  // namespace placeprint
