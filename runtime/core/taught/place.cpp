#include "taught/place.h"

#include <algorithm>
#include <cmath>

#include "data/traits.h"
#include "verify/matching.h"

namespace placeprint {
namespace {

constexpr size_t kKeypoints = 1600, kTurning = 320;  // of a place with one view
constexpr size_t kAligning = 800, kFrameKeypoints = 600;
constexpr size_t kPartners = 12;  // the latest views, which a photo is tried against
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

// Rarities are set aside while photos are merged, so that it makes no difference when they were
// last rated: teaching then gives what loading the same lessons gives.
KeypointSet unrated(KeypointSet set) {
  for (Sighted& point : set.points) point.traits &= Traits::kPrinted;
  return set;
}

}  // namespace

std::optional<TaughtPlace::Alignment> TaughtPlace::align(OfflineMatcher& matcher,
                                                         const int16_t* size) const {
  std::optional<Alignment> best;
  float most = 0;
  const auto attempt = [&](const Stored& place, size_t view) {
    const Fit fit = matcher.match(place);
    if (fit.evidence > most && same_view(matcher.work, place, fit, size))
      most = fit.evidence, best = {view, fit.photo, fit.warp.inverse()};
  };
  if (trained_ >= 0) attempt(matcher.model.library[trained_], views.size());
  for (size_t i = 0; best && i < views.size(); ++i)
    if (!views[i]->anchor && views[i]->trained_photo == best->trained_photo) best->view = i;
  for (size_t i = views.size() - std::min(views.size(), kPartners); i < views.size(); ++i)
    if (views[i]->anchor) attempt(views[i]->anchor->packed.stored(), i);
  return best;
}

std::shared_ptr<const Anchor> TaughtPlace::add(OfflineMatcher& matcher, const TaughtPhoto& photo,
                                               bool edge_to_edge) {
  const Model& model = matcher.model;
  const auto projected = [&](const KeypointSet& set) {
    return set.projected(matcher.kernels, model.projection);
  };
  const KeypointSet& sampled = photo.keypoints[model.upright() ? kUpright : kExtractor1];
  KeypointSet keypoints = projected(sampled);
  KeypointSet turning =
      projected(looks_at_own_angles(model) ? photo.keypoints[kOwnAngles] : KeypointSet{});
  ++photos;
  packed = nullptr;

  matcher.show(keypoints, kAligning, photo.size);
  const std::optional<Alignment> found = align(matcher, photo.size);
  if (edge_to_edge) {
    const float width = photo.size[0], height = photo.size[1];
    const Warp own = Warp::plain(width, (width - 1) / 2, width, (height - 1) / 2);
    measured = found ? Measured{found->view, found->to_view * own} : Measured{views.size(), own};
  }
  if (found) {
    if (found->view == views.size())
      views.push_back(std::make_shared<View>(View{
          nullptr, found->trained_photo, {kDimensions, {}, {}}, {kDimensions, {}, {}}, false, {}}));
    const View& old = *views[found->view];
    View view{old.anchor, old.trained_photo, unrated(old.keypoints), unrated(old.turning), false,
              {}};
    merge_into(view.keypoints, keypoints, found->to_view, 3 * kKeypoints / 2);
    merge_into(view.turning, turning, found->to_view, 3 * kTurning / 2);
    views[found->view] = std::make_shared<View>(std::move(view));
    return nullptr;
  }

  const auto anchor = std::make_shared<Anchor>();
  std::copy_n(photo.size, 2, anchor->size);
  anchor->edge_map = photo.edge_map;
  anchor->packed = matcher.rated(keypoints, photo.size);
  matcher.show(projected(sampled.mirrored(photo.size[0], model.upright())), kStrangerKeypoints,
               photo.size);
  anchor->mirrored = matcher.match(anchor->packed.stored()).evidence;
  matcher.show(anchor->keypoints = keypoints, kFrameKeypoints, photo.size);
  anchor->as_frame = matcher.sign(model.settings.assignments);
  views.push_back(
      std::make_shared<View>(View{anchor, 0, std::move(keypoints), std::move(turning), true, {}}));
  return anchor;
}

Strangers TaughtPlace::strangers() const {
  float mirrored = 0, anchors = 0;
  for (const std::shared_ptr<const View>& view : views)
    if (view->anchor) mirrored += view->anchor->mirrored, ++anchors;
  std::vector<float> others;
  for (const auto& [_, evidence] : gathered) others.push_back(evidence);
  return strangers_of(anchors > 0 ? mirrored / anchors : NAN, others);
}

void TaughtPlace::finish(OfflineMatcher& matcher) {
  if (packed) return;
  PackedPlace place;
  if (trained_ >= 0) place.add(matcher.model.library[trained_]);
  // If there are too many, the oldest go.
  ptrdiff_t surplus =
      place.photos() - kMaxPhotos +
      std::count_if(views.begin(), views.end(), [](const auto& view) { return !!view->anchor; });
  // Views overlap, so a place's keypoints grow only with the root of their number.
  const double share = 1 / std::sqrt(static_cast<double>(views.size()));
  for (std::shared_ptr<const View>& view : views) {
    const int16_t* size =
        view->anchor ? view->anchor->size
                     : matcher.model.library[trained_].photo_sizes + 2 * view->trained_photo;
    if (view->signatures.empty()) {
      View finished = *view;
      if (!finished.rated) matcher.rated(finished.keypoints, size);
      matcher.rated(finished.turning, size);
      for (const KeypointSet* set : {&finished.keypoints, &finished.turning})
        if (set == &finished.keypoints || set->size() > 0) {
          matcher.show(*set, set->size(), size);
          finished.signatures.push_back(matcher.sign(1));
        }
      view = std::make_shared<View>(std::move(finished));
    }
    const bool is_measured = measured && &view == &views[measured->view];
    if (is_measured) measured->photo = -1;
    if (view->anchor && surplus-- > 0) continue;
    const int photo =
        view->anchor ? place.add_photo(size, span_of(view->anchor->edge_map)) : view->trained_photo;
    if (is_measured) measured->photo = photo;
    place.add(view->keypoints.best(static_cast<size_t>(share * kKeypoints)), photo);
    place.add(view->turning.best(static_cast<size_t>(share * kTurning)), photo);
  }
  place.pack();
  packed = std::make_shared<PackedPlace>(std::move(place));
}

}  // namespace placeprint
