#include "map/trail.h"

#include <algorithm>

#include "verify/matching.h"

namespace placeprint {
namespace {

constexpr int kQueries = 320;  // the frame's best keypoints are enough to see an overlap
// Chance gives a stranger an evidence of 3 or so, and seldom twice that.
constexpr float kOverlapping = 8;
// A frame shows much the same as a keyframe if no corner has moved by this share of its long side,
// and this share of its keypoints agree. Far things stay where they are while near ones pass.
constexpr float kShift = 0.15f, kAgreeing = 0.3f;
// A keyframe leaves the trail after so many seconds, and so many frames, out of view.
constexpr double kSeconds = 5;
constexpr int kMisses = 3;
constexpr size_t kTried = 24;  // of a longer trail, the older steps are only sampled

}  // namespace

Overlap overlap_with(OfflineMatcher& matcher, const Stored& keyframe) {
  Workspace& work = matcher.work;
  Fit fit;
  match_place(matcher.kernels, work, keyframe, kQueries, matcher.model.settings.screening_margin,
              fit, {});
  if (fit.evidence < kOverlapping) return Overlap::kNone;
  const int16_t* size = keyframe.photo_sizes;
  const Warp unmoved = Warp::resizing(size[0], size[1], work.picture.width, work.picture.height);
  const float reach =
      kShift * static_cast<float>(std::max(work.picture.width, work.picture.height));
  bool same =
      static_cast<float>(work.kept.size()) >= kAgreeing * static_cast<float>(work.nearest.size());
  for (int corner = 0; corner < 4; ++corner) {
    const float x = static_cast<float>(size[0] * (corner % 2)),
                y = static_cast<float>(size[1] * (corner / 2));
    const pp_point at = fit.affine.apply(x, y), was = unmoved.apply(x, y);
    same &= (at.x - was.x) * (at.x - was.x) + (at.y - was.y) * (at.y - was.y) < reach * reach;
  }
  return same ? Overlap::kMost : Overlap::kSome;
}

void Trail::cut(int number) {
  while (!steps_.empty() && steps_.back().number >= number) steps_.pop_back();
}

bool Trail::holds(int number) const {
  return !steps_.empty() && number >= steps_[0].number &&
         std::any_of(steps_.begin(), steps_.end(),
                     [&](const Step& step) { return step.number == number; });
}

Trail::Seen Trail::follow(OfflineMatcher& matcher, const Keyframes& keyframes, double seconds) {
  now_ += seconds;
  Seen seen;
  int oldest = INT32_MAX;  // that is in view, or overlaps one that is
  for (size_t back = 0; back < steps_.size();
       back += back < kTried / 2 ? 1 : steps_.size() / kTried + 1) {
    const int number = steps_[steps_.size() - 1 - back].number, place = keyframes.place_of(number);
    const Overlap overlap =
        place < 0 ? Overlap::kNone : overlap_with(matcher, keyframes.at(place)->stored);
    if (overlap == Overlap::kNone) continue;
    seen.in_view.push_back(number), seen.covered |= overlap == Overlap::kMost;
    oldest = std::min(oldest, number);
    for (const int other : keyframes.model.links.of(Links::kOverlap, place))
      if (holds(keyframes.number_at(other))) oldest = std::min(oldest, keyframes.number_at(other));
  }
  for (Step& step : steps_)
    step = step.number >= oldest ? Step{step.number, now_, 0}
                                 : Step{step.number, step.seen, step.misses + 1};
  steps_.erase(steps_.begin(), std::find_if(steps_.begin(), steps_.end(), [&](const Step& step) {
                 return now_ - step.seen <= kSeconds || step.misses < kMisses;
               }));
  return seen;
}

}  // namespace placeprint
