#include "locate/placement.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr float kLeastDepth = 0.2f;  // of an outline's corner, as a share of the part in view
constexpr float kMostSqueeze = 8;

}  // namespace

Box Box::within(const Box& other) const {
  return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
          std::min(bottom, other.bottom)};
}

Placement::Placement(const Model& model, const Candidate& candidate)
    : place(candidate.place),
      photo(candidate.photo),
      score(candidate.score),
      confidence(candidate.probability),
      mirrored(candidate.mirrored),
      printed(candidate.printed),
      edge(Box::of(model.library[place].photo_sizes[2 * photo],
                   model.library[place].photo_sizes[2 * photo + 1])),
      seen(candidate.warp.inverse().apply(candidate.centre.x, candidate.centre.y)),
      warp(candidate.warp.with_unit_depth(seen)) {}

bool Placement::move_to(const Warp& other) {
  const Slope s = other.slope(seen.x, seen.y);
  const float area = (s.xx * s.yy - s.xy * s.yx) * (mirrored ? -1 : 1);
  const float squares = s.xx * s.xx + s.xy * s.xy + s.yx * s.yx + s.yy * s.yy;
  if (!(other.depth(seen.x, seen.y) > 0 && area > 1e-5f && area < 1e5f &&
        squares < kMostSqueeze * area))
    return false;
  warp = other.with_unit_depth(seen);
  return true;
}

void Placement::outline(Box box, pp_point* corners) const {
  // Depth is linear in x and y, so it is lowest at one corner. The two sides that meet there are
  // moved inwards until that corner's depth is kLeastDepth.
  float& x = warp.h[6] > 0 ? box.left : box.right;
  float& y = warp.h[7] > 0 ? box.top : box.bottom;
  const float by_x = warp.h[6] * (seen.x - x), by_y = warp.h[7] * (seen.y - y),
              room = 1 - kLeastDepth;
  if (by_x + by_y > room) {
    const float for_x = std::min(by_x, std::max(room / 2, room - by_y)), for_y = room - for_x;
    if (for_x < by_x) x = seen.x - for_x / warp.h[6];
    if (for_y < by_y) y = seen.y - for_y / warp.h[7];
  }
  for (int i = 0; i < 4; ++i) corners[i] = warp.apply(box.corner(i).x, box.corner(i).y);
}

Box Placement::reach(const Warp& frame_to_picture, const Box& picture) const {
  pp_point corners[4];
  outline(edge, corners);
  Box box{INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (const pp_point& corner : corners) {
    const pp_point at = frame_to_picture.apply(corner.x, corner.y);
    box = {std::min(box.left, at.x), std::min(box.top, at.y), std::max(box.right, at.x),
           std::max(box.bottom, at.y)};
  }
  box = box.within(picture);
  return box.width() > 0 && box.height() > 0 ? box : Box{};
}

}  // namespace placeprint
