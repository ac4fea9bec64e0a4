#include "engine/agreement.h"

#include <algorithm>

namespace placeprint {
namespace {

struct Tally {
  float count = 0, worth = 0, misses = 0;

  void add(const Probe& probe) { count += 1, worth += probe.worth, misses += probe.misses; }
  // A few probes say little either way.
  float agreement() const { return worth / (count + 4); }
  float missing() const { return misses / (count + 2); }
};

// The misses of `own` that lie where `other` has hits, and no miss that a cover would explain.
int lone_misses(Span<Probe> own, Span<Probe> other, float reach) {
  int count = 0;
  for (const Probe& probe : own) {
    if (!probe.misses) continue;
    int balance = 0;
    for (const Probe& near : other) {
      const float x = near.at.x - probe.at.x, y = near.at.y - probe.at.y;
      if (x * x + y * y < reach * reach) balance += near.misses ? -2 : 1;
    }
    count += balance > 0;
  }
  return count;
}

}  // namespace

Inliers inliers_of(const Workspace& work, const Stored& place, const Fit& fit) {
  const Matches& m = work.matches;
  float total = 1e-6f, likeness = 0, x = 0, y = 0;
  for (const int i : work.kept) {
    total += m.weight[i], likeness += m.weight[i] * work.likeness[m.query[i]];
    x += m.weight[i] * m.from_x[i], y += m.weight[i] * m.from_y[i];
  }
  return {likeness / total, off_centre(place, fit.photo, x / total, y / total),
          static_cast<float>(work.kept.size())};
}

Agreement agreement_of(Span<Probe> probes, const Inliers& inliers) {
  Tally all, middle, print, rest;
  for (const Probe& probe : probes) {
    all.add(probe);
    (probe.printed ? print : rest).add(probe);
    if (probe.central) middle.add(probe);
  }
  const float printed = print.count / std::max(all.count, 1.0f);

  // One part has the very same pixels and the rest nothing in common: a logo or a dashboard.
  const float overlay = ramp(inliers.likeness, 1.42f, 1.5f) * ramp(all.agreement(), 0.49f, 0.41f);
  // The edge fits well, while the middle is in view and does not.
  const float margin = ramp(inliers.likeness, 0.95f, 1.1f) * ramp(inliers.off_centre, 0.24f, 0.3f) *
                       ramp(middle.count, 4, 10) * ramp(middle.agreement(), 0.32f, 0.22f);
  // Much of the place is print, and not all of that agrees: another sign of the series.
  const float sibling = ramp(printed, 0.25f, 0.33f) * ramp(print.missing(), 0.2f, 0.28f);
  // All agrees but the print: the same picture over another label.
  const float relabelled = ramp(printed, 0.05f, 0.08f) * ramp(print.missing(), 0.45f, 0.6f) *
                           ramp(rest.agreement(), 0.7f, 0.8f);
  // Like façades do not agree this well. It lets a few inliers, or many common ones, name a place.
  const float bonus =
      ramp(all.agreement(), 0.48f, 0.72f) * ramp(all.count, 24, 48) * ramp(inliers.count, 9, 22);
  return {all.agreement(), bonus, std::max(overlay, margin), std::max(sibling, relabelled),
          printed > 0.2f || print.misses >= 2};
}

bool told_apart(Span<Probe> right, Span<Probe> wrong, float reach) {
  const int lone = lone_misses(wrong, right, reach);
  const auto all =
      std::count_if(wrong.begin(), wrong.end(), [](const Probe& p) { return p.misses; });
  // Where both miss, the frame may show a third of the series.
  return lone >= 5 + 4 * lone_misses(right, wrong, reach) && 2 * lone > all;
}

}  // namespace placeprint
