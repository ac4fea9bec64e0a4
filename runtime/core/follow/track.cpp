#include "follow/track.h"

#include <algorithm>
#include <cmath>

#include "verify/matching.h"

namespace placeprint {
namespace {

constexpr int kSide = 336;   // of the picture around the place
constexpr float kPatch = 9;  // pixels of a level
constexpr float kFinePatches = 70;
constexpr int kBetweenCorrections = 3;  // frames, once a map is firm
constexpr float kAlike = 0.7f;          // the correlation from which a patch is the same
constexpr float kAstray = 0.06f;        // of the photo's width: further from where it is recognized
constexpr int kOtherPhotos = 3;         // recognitions in a row before another photo takes over

float gap(pp_point a, pp_point b) { return std::max(std::fabs(a.x - b.x), std::fabs(a.y - b.y)); }

}  // namespace

Levels& Track::spare() {
  return *std::find_if(pictures_, pictures_ + 3, [&](const Levels& one) {
    return &one != last_.levels && &one != key_.levels;
  });
}

void Track::start(const Placement& found, const Crop& whole, double seconds, const Stop& stop) {
  place = found;
  disturbed = replaced = false, vouched = seconds, motion_ = Warp::plain(1, 0, 1, 0);
  age_ = other_photos_ = 0, unlike_ = -1;
  points.clear();
  key_ = last_ = {&spare(), found.warp};
  if (!last_.levels->build_around(kernels_, whole, found, kSide, stop)) place.reset();
}

void Track::start_if_exact(const Placement& guess, const Crop& whole, double seconds,
                           const Stop& stop) {
  start(guess, whole, seconds, stop);
  if (place && fitter_.refine(*last_.levels, *place, Effort::kThorough, stop) && place->exact)
    key_.warp = last_.warp = place->warp;
  else
    place.reset();
}

// Follows a grid of about `wanted` patches on one level. The ties are in the picture's pixels.
bool Track::tie(const Shot& from, const Levels& now, int level, float wanted, Tally& tally,
                const Stop& stop) {
  const Warp to_level = Levels::to_level(level) * now.from_frame, from_level = to_level.inverse();
  const Warp to_photo = place->warp.inverse() * from_level;
  const pp_point middle = (to_level * place->warp).apply(place->seen.x, place->seen.y);
  Warp back = from.levels->from_frame * from.warp * to_photo;
  int source_level = 0;
  for (float zoom = back.slope(middle.x, middle.y).zoom();
       zoom > 1.5f && source_level + 1 < from.levels->count; zoom /= 2)
    ++source_level;
  back = Levels::to_level(source_level) * back;
  const Plane &source = from.levels->planes[source_level], &target = now.planes[level];
  const Box earlier = Box::of(source.width, source.height).grown(-3);
  const Box view = place->reach(to_level, Box::of(target.width, target.height)).grown(-kPatch / 2);
  if (view.width() < 0 || view.height() < 0) return true;

  const Warp to_picture = Levels::to_level(level).inverse();
  const float firm = 1 / static_cast<float>(1 << 2 * level);
  const float cell = std::max(0.7f * kPatch, std::sqrt(view.width() * view.height() / wanted));
  const int columns = static_cast<int>(view.width() / cell) + 1,
            rows = static_cast<int>(view.height() / cell) + 1;
  // What lies around the place may move otherwise, so patches keep inside it.
  const float reach = level < 2 ? kPatch / 2 + 1 : kPatch / 4;
  for (int i = 0; i < columns * rows; ++i) {
    if (i % 16 == 0 && stop.reached()) return false;
    const pp_point at =
        view.at((static_cast<float>(i % columns) + 0.5f) / static_cast<float>(columns),
                (static_cast<float>(i / columns) + 0.5f) / static_cast<float>(rows));
    const Slope own = to_photo.slope(at.x, at.y);
    const float inset_x = reach * (std::fabs(own.xx) + std::fabs(own.xy)),
                inset_y = reach * (std::fabs(own.yx) + std::fabs(own.yy));
    const Box& edge = place->edge;
    if (!Box{edge.left + inset_x, edge.top + inset_y, edge.right - inset_x, edge.bottom - inset_y}
             .holds(to_photo.apply(at.x, at.y)))
      continue;
    const pp_point was = back.apply(at.x, at.y);
    if (!earlier.holds(was)) {
      ++tally.unseen;
      continue;
    }
    const Slope s = back.slope(at.x, at.y);
    const Flow found =
        kernels_.follow_patch(source, {was.x, was.y, s.xx, s.yx, s.xy, s.yy}, target, at.x, at.y);
    if (found.xx + found.yy == 0) continue;
    ++tally.sought, tally.unlike += found.correlation < kAlike;
    if (found.correlation >= kAlike)
      ties_.push_back({to_picture.apply(at.x, at.y), to_picture.apply(found.x, found.y),
                       firm * found.xx, firm * found.xy, firm * found.yy});
  }
  return true;
}

// Corrects the map by the ties, and uses them up.
void Track::fit(const Levels& now, int level) {
  const Warp correction = correction_for(ties_, level > 1 ? 0.02f : 0.04f, level > 0 ? 8 : 4);
  place->move_to(now.to_frame * correction * now.from_frame * place->warp);
  points.clear();
  for (const Tie& tie : ties_)
    if (gap(correction.apply(tie.from.x, tie.from.y), tie.to) < 1.2f)
      points.push_back(now.to_frame.apply(tie.to.x, tie.to.y));
  ties_.clear();
}

// Fine flow: from the key frame if enough of its patches still fit, and otherwise from the last
// frame.
bool Track::place_finely(const Levels& now, bool& keyed, const Stop& stop) {
  const Placement rough = *place;
  const auto flow = [&](const Shot& from) {
    finest_ = {};
    if (!tie(from, now, 0, kFinePatches, finest_, stop) ||
        (now.count > 1 && !tie(from, now, 1, kFinePatches / 2, finest_, stop)))
      return false;
    return fit(now, 0), true;
  };
  if (!flow(key_)) return false;
  const Warp back = key_.levels->from_frame * key_.warp * place->warp.inverse() * now.to_frame;
  const pp_point middle = (now.from_frame * place->warp).apply(place->seen.x, place->seen.y);
  const float fitting =
      static_cast<float>(points.size()) / static_cast<float>(finest_.sought + finest_.unseen + 1);
  keyed = fitting > 0.55f && back.slope(middle.x, middle.y).zoom() > 0.75f;
  if (fitting > 0.5f || key_.levels == last_.levels) return true;
  place = rough;
  return flow(last_);
}

// Whether a ring just outside the place looks as it did in the last frame.
bool Track::surroundings_stay(const Levels& now, const Placement& was) const {
  constexpr int kPoints = 32, kLevel = 1, kSameGrey = 4 << kPixelBits;
  if (std::min(now.count, last_.levels->count) <= kLevel) return false;
  const Plane &source = last_.levels->planes[kLevel], &target = now.planes[kLevel];
  const Warp to_source = Levels::to_level(kLevel) * last_.levels->from_frame * last_.warp;
  const Warp to_target = Levels::to_level(kLevel) * now.from_frame * was.warp;
  const Warp back = to_source * to_target.inverse();
  const Box ring = was.edge.grown(0.09f * std::max(was.edge.width(), was.edge.height()));
  const auto grey = [](const Plane& plane, pp_point at) {
    return plane.row(static_cast<int>(at.y + 0.5f))[static_cast<int>(at.x + 0.5f)];
  };
  int sought = 0, same = 0;
  for (int i = 0; i < kPoints; ++i) {
    const pp_point a = ring.corner(i % 4), b = ring.corner((i + 1) % 4);
    const float along = static_cast<float>(i / 4) / (kPoints / 4);
    const pp_point own{a.x + along * (b.x - a.x), a.y + along * (b.y - a.y)};
    const pp_point from = to_source.apply(own.x, own.y), to = to_target.apply(own.x, own.y);
    if (!Box::of(source.width, source.height).grown(-3).holds(from) ||
        !Box::of(target.width, target.height).grown(-kPatch / 2).holds(to))
      continue;
    const Slope s = back.slope(to.x, to.y);
    const Flow found =
        kernels_.follow_patch(source, {from.x, from.y, s.xx, s.yx, s.xy, s.yy}, target, to.x, to.y);
    ++sought;
    same +=
        found.correlation >= kAlike || std::abs(grey(source, from) - grey(target, to)) < kSameGrey;
  }
  return sought >= kPoints / 4 && 4 * same >= 3 * sought;
}

void Track::follow(const Crop& whole, double seconds, const Stop& stop) {
  replaced = false;
  place->move_to(motion_ * place->warp);
  Levels& now = spare();
  if (!now.build_around(kernels_, whole, *place, kSide, stop)) return place.reset();
  const Placement expected = *place;
  Tally tally;
  ties_.clear();
  for (int level = now.count - 1; level > 0; --level) {
    tally = {};
    if (!tie(last_, now, level, level == 1 ? 20 : 9, tally, stop)) return place.reset();
    fit(now, level);
  }
  disturbed = unlike_ >= 0 && tally.unlike > unlike_ + 1 + tally.sought / 10;
  replaced = 2 * (tally.unlike - std::max(unlike_, 0)) > tally.sought + 2 &&
             surroundings_stay(now, expected);
  unlike_ = tally.unlike;
  bool keyed = false;
  if (!place_finely(now, keyed, stop) ||
      static_cast<int>(points.size()) < std::max(8, finest_.sought / 3))
    return place.reset();

  pp_point middle, spread;
  spread_of(span_of(points), middle, spread);
  place->seen = place->warp.inverse().apply(middle.x, middle.y);
  motion_ = part_of(place->warp * last_.warp.inverse(), middle, 0.7f);
  const Warp flowed = place->warp;
  const bool due =
      ++age_ % kBetweenCorrections == 0 || !keyed || (place->exact && place->firmness < kFirmMap);
  if (!place->move_to(flowed) || (due && !fitter_.correct(now, *place, age_, stop)))
    return place.reset();
  if (place->exact) vouched = seconds;
  last_ = {&now, flowed};
  if (!keyed) key_ = last_, place->firmness *= 0.5f;
  catch_up();
}

// Applies the corrections that the blobs made to the current map to the key frame's map too.
void Track::catch_up() {
  const Warp key = key_.warp * last_.warp.inverse() * place->warp;
  key_.warp = key.with_unit_depth(place->seen);
  last_.warp = place->warp;
}

// If a place is not flat, each recognition fits a different part of it. To keep the outline from
// jumping, the track moves only part of the way towards each.
void Track::renew(const Placement& found, const Crop& whole, double seconds, const Stop& stop) {
  other_photos_ = found.photo == place->photo ? 0 : other_photos_ + 1;
  const Warp correction = place->warp.inverse() * found.warp;
  const bool astray = found.photo == place->photo
                          ? !(gap(correction.apply(found.seen.x, found.seen.y), found.seen) <
                              kAstray * found.edge.width())
                          : other_photos_ >= kOtherPhotos;
  if (!place->exact && (astray || (found.exact && found.photo == place->photo)))
    return start(found, whole, seconds, stop);
  if (!place->exact && found.photo == place->photo)
    place->move_to(place->warp * part_of(correction, found.seen, 0.15f)), catch_up();
  place->score = found.score, place->confidence = found.confidence, place->printed = found.printed;
  vouched = seconds;
}

}  // namespace placeprint
