#include "video/track.h"

#include <algorithm>
#include <cmath>

#include "engine/matching.h"

namespace placeprint {
namespace {

constexpr int kSide = 320;           // of the picture around the place
constexpr float kPatch = 9;          // pixels of a level
constexpr float kAlike = 0.7f;       // the correlation from which a patch is the same
constexpr float kFlowError = 0.25f;  // in pixels of a level
constexpr float kLeastPull = 0.25f;  // the share of the way to the model that one frame goes
constexpr float kAstray = 0.06f;     // of the photo's width: further from where it is recognized
constexpr int kOtherPhotos = 3;      // recognitions in a row before another photo takes over

float gap(pp_point a, pp_point b) { return std::max(std::fabs(a.x - b.x), std::fabs(a.y - b.y)); }

}  // namespace

void Track::start(const Located& found, const Crop& whole, double seconds, const Stop& stop) {
  place = found;
  disturbed = false, vouched = seconds, velocity_ = {};
  age_ = other_photos_ = 0, unlike_ = -1;
  points.clear();
  if (!levels_[newest_].build_around(kernels_, whole, found, kSide, stop)) place.reset();
}

void Track::start_if_exact(const Located& guess, const Crop& whole, double seconds,
                           const Stop& stop) {
  start(guess, whole, seconds, stop);
  if (place && !(fitter_.refine(levels_[newest_], *place, stop) && place->exact)) place.reset();
}

// Corrects the map by a grid of patches on one level.
bool Track::flow(const Located& before, int level, Tally& tally, const Stop& stop) {
  const Levels &last = levels_[1 - newest_], &now = levels_[newest_];
  const Warp to_level = Levels::to_level(level) * now.from_frame, from_level = to_level.inverse();
  const Warp to_photo = place->warp.inverse() * from_level;
  const Warp back = Levels::to_level(level) * last.from_frame * before.warp * to_photo;
  const Plane &source = last.planes[level], &target = now.planes[level];
  const Box view = place->reach(to_level, Box::of(target.width, target.height)).grown(-kPatch / 2);
  const Box earlier = Box::of(source.width, source.height).grown(-2);
  ties_.clear();
  if (view.width() < 0 || view.height() < 0) return true;
  const float cell = std::max(0.7f * kPatch, std::sqrt(view.width() * view.height() /
                                                       (level == 0   ? 56
                                                        : level == 1 ? 24
                                                                     : 12)));
  const int columns = static_cast<int>(view.width() / cell) + 1,
            rows = static_cast<int>(view.height() / cell) + 1;
  for (int i = 0; i < columns * rows; ++i) {
    if (i % 16 == 0 && stop.reached()) return false;
    const pp_point at =
        view.at((static_cast<float>(i % columns) + 0.5f) / static_cast<float>(columns),
                (static_cast<float>(i / columns) + 0.5f) / static_cast<float>(rows));
    const pp_point was = back.apply(at.x, at.y);
    if (!place->edge.holds(to_photo.apply(at.x, at.y)) || !earlier.holds(was)) continue;
    const Slope s = back.slope(at.x, at.y);
    const Flow found =
        kernels_.follow_patch(source, {was.x, was.y, s.xx, s.yx, s.xy, s.yy}, target, at.x, at.y);
    if (found.xx + found.yy == 0) continue;
    ++tally.sought, tally.unlike += found.likeness < kAlike;
    if (found.likeness < kAlike) continue;
    const float error = kFlowError * (0.5f + 5 * (1 - found.likeness)), firm = 2 / (error * error);
    ties_.push_back({at, {found.x, found.y}, firm * found.xx, firm * found.xy, firm * found.yy});
  }
  const Warp correction = correction_for(ties_, level > 1 ? 0.02f : 0.04f, level > 0 ? 8 : 4);
  place->move_to(from_level * correction * to_level * place->warp);
  points.clear();
  for (const Tie& tie : ties_)
    if (tie.error(correction) < 50) points.push_back(from_level.apply(tie.to.x, tie.to.y));
  return true;
}

void Track::follow(const Crop& whole, double seconds, const Stop& stop) {
  const Located before = *place;
  place->move_to(Warp::plain(1, velocity_.x, 1, velocity_.y) * place->warp);
  newest_ = 1 - newest_;
  Levels& now = levels_[newest_];
  if (!now.build_around(kernels_, whole, *place, kSide, stop)) return place.reset();
  Tally finest, all;
  for (int level = std::min(now.count, levels_[1 - newest_].count) - 1; level >= 0; --level) {
    finest = {};
    points.clear();
    if (!flow(before, level, finest, stop)) return place.reset();
    if (level < 2) all.unlike += finest.unlike;
  }
  if (static_cast<int>(points.size()) < std::max(8, 2 * finest.sought / 5)) return place.reset();
  disturbed = unlike_ >= 0 && all.unlike > unlike_ + 3 + unlike_ / 2;
  unlike_ = all.unlike;

  pp_point middle, spread;
  spread_of(span_of(points), middle, spread);
  place->seen = place->warp.inverse().apply(middle.x, middle.y);
  const pp_point was = before.warp.apply(place->seen.x, place->seen.y);
  velocity_ = {0.8f * (middle.x - was.x), 0.8f * (middle.y - was.y)};
  ++age_;
  if (!place->move_to(place->warp) ||
      !fitter_.correct(now, *place, age_, std::max(kLeastPull, 1 / static_cast<float>(age_ + 1)),
                       stop))
    return place.reset();
  if (place->exact) vouched = seconds;
}

// Where a place has depth, each recognition fits another part of it. The outline would jump from
// one to the next, so the track only leans towards them.
void Track::renew(const Located& found, const Crop& whole, double seconds, const Stop& stop) {
  other_photos_ = found.photo == place->photo ? 0 : other_photos_ + 1;
  const Warp correction = place->warp.inverse() * found.warp;
  const bool astray = found.photo == place->photo
                          ? !(gap(correction.apply(found.seen.x, found.seen.y), found.seen) <
                              kAstray * found.edge.width())
                          : other_photos_ >= kOtherPhotos;
  if (!place->exact && (astray || (found.exact && found.photo == place->photo)))
    return start(found, whole, seconds, stop);
  if (!place->exact && found.photo == place->photo)
    place->move_to(place->warp * part_of(correction, found.seen, 0.15f));
  place->score = found.score, place->confidence = found.confidence, place->printed = found.printed;
  vouched = seconds;
}

}  // namespace placeprint
