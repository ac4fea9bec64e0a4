#include "enrol/alignment.h"

#include <algorithm>
#include <cmath>

#include "verify/matching.h"

namespace placeprint {

std::optional<Warp> same_view(const Workspace& work, const Stored& place, const Fit& fit) {
  constexpr float kLeastEvidence = 14;
  constexpr float kMostOverhang = 0.45f, kLeastSpread = 0.15f;  // in long sides of the photo
  constexpr float kLeastArea = 0.4f;                            // as a share of the photo's
  if (fit.evidence < kLeastEvidence) return std::nullopt;
  const int16_t* own = place.photo_sizes + 2 * fit.photo;
  const float width = own[0], height = own[1], side = std::max(width, height);
  const Warp back = fit.warp.inverse();
  const float right = static_cast<float>(work.picture.width),
              bottom = static_cast<float>(work.picture.height);
  const pp_point corners[] = {back.apply(0, 0), back.apply(right, 0), back.apply(right, bottom),
                              back.apply(0, bottom)};
  float area = 0;
  for (int i = 0; i < 4; ++i) {
    const pp_point a = corners[i], b = corners[(i + 1) % 4];
    if (!(std::max({-a.x, -a.y, a.x - width, a.y - height}) < kMostOverhang * side))
      return std::nullopt;
    area += (a.x * b.y - a.y * b.x) / 2;
  }
  std::vector<pp_point> inliers;
  for (const int i : work.kept) inliers.push_back({work.matches.from_x[i], work.matches.from_y[i]});
  pp_point centre, spread;
  spread_of(span_of(inliers), centre, spread);
  const bool pinned = std::sqrt(spread.x * spread.x + spread.y * spread.y) > kLeastSpread * side;
  return pinned && area > kLeastArea * width * height ? std::optional(back) : std::nullopt;
}

}  // namespace placeprint
