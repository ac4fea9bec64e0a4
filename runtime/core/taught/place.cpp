#include "taught/place.h"

#include <algorithm>
#include <cmath>

#include "verify/matching.h"

namespace placeprint {
namespace {

constexpr size_t kKeypoints = 1600, kTurning = 320;  // of a place with one view
constexpr size_t kAligning = 800, kFrameKeypoints = 600;
constexpr size_t kStrangerKeypoints = 1200;  // as many as the deepest rung describes
constexpr float kLeastEvidence = 14;
constexpr float kParallax = 12;  // pixels by which one thing may land apart from two photos
constexpr int kMaxPhotos = 256;  // a photo's number within its place is one byte

bool looks_at_own_angles(const Model& model) {
  const std::vector<Rung>& rungs = model.settings.rungs;
  return model.upright() && std::any_of(rungs.begin(), rungs.end(), [](const Rung& rung) {
           return !rung.aspects.empty() && rung.aspects[0].angle == Aspect::kOwnAngle;
         });
}

// Whether the shown photo lies over much of the fitted one, on inliers wide enough to pin it down.
bool same_view(const Workspace& work, const Stored& place, const Fit& fit, const int16_t* size) {
  if (fit.evidence < kLeastEvidence) return false;
  const int16_t* own = place.photo_sizes + 2 * fit.photo;
  const float width = own[0], height = own[1], side = std::max(width, height);
  const Warp back = fit.warp.inverse();
  const float right = size[0], bottom = size[1];
  const pp_point corners[] = {back.apply(0, 0), back.apply(right, 0), back.apply(right, bottom),
                              back.apply(0, bottom)};
  float area = 0;
  for (int i = 0; i < 4; ++i) {
    const pp_point a = corners[i], b = corners[(i + 1) % 4];
    if (!(std::max({-a.x, -a.y, a.x - width, a.y - height}) < 0.45f * side)) return false;
    area += (a.x * b.y - a.y * b.x) / 2;
  }
  std::vector<pp_point> inliers;
  for (const int i : work.kept) inliers.push_back({work.matches.from_x[i], work.matches.from_y[i]});
  pp_point centre, spread;
  spread_of(span_of(inliers), centre, spread);
  return area > 0.4f * width * height &&
         std::sqrt(spread.x * spread.x + spread.y * spread.y) > 0.15f * side;
}

void merge_into(KeypointSet& view, const KeypointSet& photo, const Warp& to_view, size_t most) {
  const auto storable = [](float at) { return at > kLeastPosition && at < kMostPosition; };
  KeypointSet moved{kDimensions, {}, {}};
  for (size_t i = 0; i < photo.size(); ++i) {
    Sighted point = photo.points[i];
    point.at = carried(point.at, to_view);
    if (storable(point.at.x) && storable(point.at.y) && point.at.sigma < kMostPosition)
      moved.add(point, photo.descriptor(i));
  }
  view.merge(moved, kParallax);
  view = view.best(most);
}

// The signatures of a view's two sets.
std::vector<int16_t> signatures_of(OfflineMatcher& matcher, const KeypointSet& upright,
                                   const KeypointSet& turning, const int16_t* size) {
  std::vector<int16_t> rows;
  for (const KeypointSet* set : {&upright, &turning})
    if (set == &upright || set->size() > 0) {
      matcher.show(*set, set->size(), size);
      const Signature own = matcher.sign(1);
      rows.insert(rows.end(), own.begin(), own.end());
    }
  return signatures_by_part(span_of(rows), matcher.words.words);
}

// A place's content, taken apart so that a photo can be added.
struct Unpacked {
  struct Photo {
    const int16_t* size;
    Span<uint16_t> edge_map;
  };
  Unpacked(const TaughtPlace::Content* content, const Stored* trained);
  void append(const Photo& photo);
  void drop(int view);
  PackedPlace packed() const;

  const Stored* trained;
  std::vector<Photo> photos;
  std::vector<View> views;
  std::vector<KeypointSet> upright, turning;
};

Unpacked::Unpacked(const TaughtPlace::Content* content, const Stored* trained) : trained(trained) {
  if (content == nullptr && trained == nullptr) return;
  const Stored stored = content != nullptr ? content->packed.stored() : *trained;
  for (int photo = 0; photo < stored.photo_count; ++photo)
    append({stored.photo_sizes + 2 * photo, stored.edge_map(photo)});
  if (content == nullptr) return;
  views = content->views;
  upright = content->packed.unpacked(false), turning = content->packed.unpacked(true);
}

void Unpacked::append(const Photo& photo) {
  photos.push_back(photo), views.emplace_back();
  for (auto* sets : {&upright, &turning}) sets->push_back({kDimensions, {}, {}});
}

void Unpacked::drop(int view) {
  photos.erase(photos.begin() + view), views.erase(views.begin() + view);
  for (auto* sets : {&upright, &turning}) sets->erase(sets->begin() + view);
}

// Views overlap, so a place's keypoints grow only with the root of their number.
PackedPlace Unpacked::packed() const {
  const auto taught = std::count_if(views.begin(), views.end(),
                                    [](const View& view) { return !view.signatures.empty(); });
  const double share = 1 / std::sqrt(static_cast<double>(std::max<ptrdiff_t>(taught, 1)));
  PackedPlace place;
  for (const Photo& photo : photos) place.add_photo(photo.size, photo.edge_map);
  for (const bool turns : {false, true}) {
    std::vector<KeypointSet> kept;
    for (const KeypointSet& set : turns ? turning : upright)
      kept.push_back(set.best(static_cast<size_t>(share * (turns ? kTurning : kKeypoints))));
    place.add_tree(kept, turns, trained);
  }
  return place;
}

}  // namespace

bool TaughtPlace::add(OfflineMatcher& matcher, int trained, const TaughtPhoto& photo,
                      bool edge_to_edge) {
  const Model& model = matcher.model;
  const auto projected = [&](const KeypointSet& set) {
    return set.projected(matcher.kernels, model.projection);
  };
  const KeypointSet& sampled = photo.main_keypoints(model.extractor);
  KeypointSet upright = projected(sampled);
  KeypointSet turning =
      projected(looks_at_own_angles(model) ? photo.keypoints[kOwnAngles] : KeypointSet{});
  const Stored own = trained >= 0 ? model.library[trained] : Stored{};
  Unpacked all(content.get(), trained >= 0 ? &own : nullptr);
  const auto next = std::make_shared<Content>();
  if (content) next->measured = content->measured, next->from_widths = content->from_widths;

  const Stored known = content ? content->packed.stored() : own;
  matcher.show(upright, kAligning, photo.size);
  const Fit fit = all.photos.empty() ? Fit{} : matcher.match(known);
  const bool starts = !same_view(matcher.work, known, fit, photo.size);
  const Warp to_view = starts ? Warp::plain(1, 0, 1, 0) : fit.warp.inverse();
  int view = starts ? static_cast<int>(all.views.size()) : fit.photo;
  if (starts) {
    all.append({photo.size, span_of(photo.edge_map)});
    all.upright[view] = upright, all.turning[view] = turning;
  } else {
    merge_into(all.upright[view], upright, to_view, 3 * kKeypoints / 2);
    merge_into(all.turning[view], turning, to_view, 3 * kTurning / 2);
  }
  const int16_t* size = all.photos[view].size;
  const PackedPlace alone = matcher.rate(all.upright[view], size);
  matcher.rate(all.turning[view], size);
  all.views[view].signatures = signatures_of(matcher, all.upright[view], all.turning[view], size);
  if (starts) {
    matcher.show(projected(sampled.mirrored(size[0], model.upright())), kStrangerKeypoints, size);
    all.views[view].mirrored = matcher.match(alone.stored()).evidence;
    matcher.show(upright, kFrameKeypoints, size);
    all.views[view].as_frame = matcher.sign(model.settings.assignments);
    matcher.show(upright, kStrangerKeypoints, size);
  }
  if (edge_to_edge) {
    const float width = photo.size[0], height = photo.size[1];
    next->measured = view;
    next->from_widths = to_view * Warp::plain(width, (width - 1) / 2, width, (height - 1) / 2);
  }

  // If there are too many views, the oldest taught one goes.
  const int oldest = trained >= 0 ? own.photo_count : 0;
  const bool full = static_cast<int>(all.views.size()) > kMaxPhotos;
  if (full) {
    all.drop(oldest);
    next->measured = next->measured == oldest ? -1 : next->measured - (next->measured > oldest);
  }
  next->packed = all.packed(), next->views = std::move(all.views);
  content = next, ++photos;
  return starts && !(full && view == oldest);
}

Strangers TaughtPlace::strangers() const {
  float mirrored = 0, count = 0;
  for (const View& view : content->views)
    if (!view.as_frame.empty()) mirrored += view.mirrored, ++count;
  std::vector<float> others;
  for (const auto& [_, evidence] : gathered) others.push_back(evidence);
  return strangers_of(count > 0 ? mirrored / count : NAN, others);
}

}  // namespace placeprint
