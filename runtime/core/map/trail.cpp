#include "map/trail.h"

#include <algorithm>

#include "verify/matching.h"

namespace placeprint {
namespace {

constexpr int kQueries = 320;  // the frame's best keypoints are enough to see an overlap
// Chance gives a stranger an evidence of 3 or so, and seldom twice that.
constexpr float kOverlapping = 8;
// A site that repeats itself gives more. So one that the frame's loop beats by far is not in view.
constexpr float kShareOfLoop = 0.2f;
// A frame shows much the same as a keyframe if no corner has moved by this share of its long side,
// and this share of its keypoints agree. Far things stay where they are while near ones pass.
constexpr float kShift = 0.15f, kAgreeing = 0.3f;
// A keyframe leaves the trail after so many seconds, and so many frames, out of view.
constexpr double kSeconds = 5;
constexpr int kMisses = 3;
constexpr size_t kTried = 24;  // of its newest keyframes

}  // namespace

Overlap::Overlap(OfflineMatcher& matcher, const Stored& keyframe) {
  Workspace& work = matcher.work;
  Fit fit;
  match_place(matcher.kernels, work, keyframe, kQueries, matcher.model.settings.screening_margin,
              fit, {});
  if (fit.evidence < kOverlapping) return;
  evidence = fit.evidence;
  const int16_t* size = keyframe.photo_sizes;
  const Plane& picture = work.picture;
  const Warp unmoved = Warp::resizing(size[0], size[1], picture.width, picture.height);
  const float reach = kShift * static_cast<float>(std::max(picture.width, picture.height));
  same =
      static_cast<float>(work.kept.size()) >= kAgreeing * static_cast<float>(work.nearest.size());
  for (const float x : {0.0f, static_cast<float>(size[0])})
    for (const float y : {0.0f, static_cast<float>(size[1])}) {
      const pp_point at = fit.affine.apply(x, y), was = unmoved.apply(x, y);
      same &= (at.x - was.x) * (at.x - was.x) + (at.y - was.y) * (at.y - was.y) < reach * reach;
    }
}

void Trail::cut(int number) {
  while (!steps_.empty() && steps_.back().number >= number) steps_.pop_back();
}

bool Trail::holds(int number) const {
  return !steps_.empty() && number >= steps_[0].number &&
         std::any_of(steps_.begin(), steps_.end(),
                     [&](const Step& step) { return step.number == number; });
}

// The keyframes in view run back from the newest. Once two in a row are out of view, an earlier one
// that matches may be another stretch of a corridor, so it counts only if it matches best of all.
Trail::Seen Trail::follow(OfflineMatcher& matcher, const Keyframes& keyframes, double seconds,
                          float looped) {
  now_ += seconds;
  Seen seen;
  float best = 0;
  int oldest = INT32_MAX;  // that is in view, or overlaps one that is
  for (size_t back = 1, gap = 0; back <= std::min(steps_.size(), kTried); ++back) {
    const int number = steps_[steps_.size() - back].number, place = keyframes.place_of(number);
    if (place < 0) continue;
    const Overlap overlap(matcher, keyframes.at(place)->stored);
    if (overlap.evidence <= std::max(gap < 2 ? 0 : best, kShareOfLoop * looped)) {
      ++gap;
      continue;
    }
    gap = 0, best = std::max(best, overlap.evidence), oldest = std::min(oldest, number);
    seen.in_view.push_back(number), seen.covered |= overlap.same;
    for (const int other : keyframes.model.links.of(Links::kOverlap, place))
      if (holds(keyframes.number_at(other))) oldest = std::min(oldest, keyframes.number_at(other));
  }
  for (Step& step : steps_)
    if (++step.misses; step.number >= oldest) step.seen = now_, step.misses = 0;
  steps_.erase(steps_.begin(), std::find_if(steps_.begin(), steps_.end(), [&](const Step& step) {
                 return now_ - step.seen <= kSeconds || step.misses < kMisses;
               }));
  return seen;
}

}  // namespace placeprint
