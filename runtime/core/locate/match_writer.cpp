#include "locate/match_writer.h"

#include <algorithm>

namespace placeprint {
namespace {

// The pose is fitted to a grid over the matched area, weighted to equal the blobs' total weight.
bool pose_of(const Placement& place, const Warp& from_metres, const Camera& camera, pp_pose& pose) {
  constexpr int kSteps = 5, kCount = kSteps * kSteps;
  const Warp to_metres = from_metres.inverse();
  pp_point points[kCount];
  for (int i = 0; i < kCount; ++i) {
    const pp_point at = place.pinned.at((static_cast<float>(i % kSteps) + 0.5f) / kSteps,
                                        (static_cast<float>(i / kSteps) + 0.5f) / kSteps);
    if (!(place.warp.depth(at.x, at.y) > 0)) return false;
    points[i] = to_metres.apply(at.x, at.y);
  }
  const pp_point middle = place.pinned.at(0.5f, 0.5f);
  const double error =
      place.warp.slope(middle.x, middle.y).zoom() * std::sqrt(kCount / place.firmness);
  return pose_from(place.warp * from_metres, {points, kCount}, error, place.firmness >= kFirmMap,
                   camera, pose);
}

}  // namespace

void MatchWriter::fill(Slot& slot, const Placement& place, const Camera& camera,
                       const Box& frame) const {
  model_.marks.get(place.place, place.photo, slot.marks);
  const auto& [name, map, spots, plane] = slot.marks;
  pp_match& match = slot.match = {};
  match.place = place.place, match.confidence = place.confidence;
  place.outline(map ? Box{map->left, map->top, map->right, map->bottom} : place.edge,
                match.outline);
  if (map && !name.empty()) {
    match.photo = name.c_str();
    const Warp from_file =
        place.warp * Warp::plain(map->zoom_x, map->shift_x, map->zoom_y, map->shift_y);
    const double last = from_file.h[8] > 1e-3f ? from_file.h[8] : 1;
    for (int i = 0; i < 9; ++i) slot.homography[i] = from_file.h[i] / last;
    match.homography = slot.homography;
  }

  slot.spots.clear();
  for (const SpotMark& spot : spots)
    if (const pp_point at = place.warp.apply(spot.x, spot.y);
        place.warp.depth(spot.x, spot.y) > 0 && frame.holds(at))
      slot.spots.push_back({static_cast<int32_t>(spot.index), at});
  match.spots = slot.spots.data(), match.spot_count = static_cast<int32_t>(slot.spots.size());

  if (!(camera.focal_x > 0) || place.mirrored || !place.exact) return;
  if (plane && pose_of(place, *plane, camera, slot.pose)) match.pose = &slot.pose;
}

void MatchWriter::report(Span<Placement> places, const Camera& camera, int width, int height,
                         pp_result& result) {
  const size_t count = std::min(places.size, kMostPlaces);
  for (size_t i = 0; i < count; ++i) {
    fill(slots_[i], places[i], camera.for_frame(width, height), Box::of(width, height));
    matches_[i] = &slots_[i].match;
  }
  result.matches = matches_, result.match_count = static_cast<int32_t>(count);
  result.outline = count > 0 ? slots_[0].match.outline : nullptr;
}

}  // namespace placeprint
