#include "pointing/blobs.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr int kCells = 6;                // along each side of the part in view
constexpr float kStoredVariance = 0.2f;  // of a stored position, which is rounded to 1.25 pixels
constexpr float kPeakError = 0.07f;      // of a round blob's centre, in sigmas
constexpr float kLongestStep = 0.6f;     // in sigmas: Newton's method overshoots beyond it
constexpr float kGive = 0.05f;
constexpr int kMostRounds = 6;

// The furthest that a correction moves any corner of a box.
float largest_move(const Warp& correction, const Box& box) {
  float most = 0;
  for (int i = 0; i < 4; ++i) {
    const pp_point from = box.corner(i), to = correction.apply(from.x, from.y);
    most = std::max({most, std::fabs(to.x - from.x), std::fabs(to.y - from.y)});
  }
  return most;
}

}  // namespace

// By chance, about one in ten agrees.
bool BlobFitter::Outcome::exact() const { return agreeing >= 8 + sought / 4; }

// Climbs to the peak, and ties the keypoint to it. A long blob ties firmly only across itself.
void BlobFitter::seek(const Plane& plane, Patch patch, pp_point stored, float sigma) {
  pp_point to = stored;
  for (int round = 0; round < 3; ++round) {
    const Blob b = kernels_.blob_at(plane, patch);
    const float volume = b.xx * b.yy - b.xy * b.xy, mean = (b.xx + b.yy) / 2;
    if (!(volume > 0.1f * mean * mean && std::fabs(mean) > 0.02f)) return;
    float x = (b.xy * b.y - b.yy * b.x) / volume, y = (b.xy * b.x - b.xx * b.y) / volume;
    const float length = std::sqrt(x * x + y * y);
    if (length > kLongestStep) x *= kLongestStep / length, y *= kLongestStep / length;
    to = {to.x + x * sigma, to.y + y * sigma};
    patch.x += x * patch.across_x + y * patch.down_x,
        patch.y += x * patch.across_y + y * patch.down_y;
    if (length > 0.3f) continue;
    const float unit = kPeakError * sigma * mean / volume, scale = unit * unit;
    const float xx = kStoredVariance + scale * (b.yy * b.yy + b.xy * b.xy),
                yy = kStoredVariance + scale * (b.xx * b.xx + b.xy * b.xy),
                xy = -scale * b.xy * 2 * mean, inverse = 1 / (xx * yy - xy * xy);
    return ties_.push_back({stored, to, yy * inverse, -xy * inverse, xx * inverse});
  }
}

bool BlobFitter::measure(const Levels& levels, const Located& place, const Round& round, int turn,
                         Outcome& outcome, const Stop& stop) {
  const Stored stored = model_.library[place.place];
  const Warp warp = levels.from_frame * place.warp;
  const Box picture = levels.box(), view = place.reach(levels.from_frame, picture);
  const Slope usual = warp.slope(place.seen.x, place.seen.y);
  const float least =
      0.8f * round.least_sigma / std::sqrt(std::fabs(usual.xx * usual.yy - usual.xy * usual.yx));
  uint8_t taken[kCells * kCells] = {};
  const int most_in_cell = round.count / (kCells * kCells) + 2;
  ties_.clear();
  outcome.sought = 0;
  // A kd-tree's neighbours are alike, so they are visited in a scattered order.
  const int count = view.width() > 0 ? stored.keypoints() : 0,
            stride = count % 7919 == 0 ? 1 : 7919 % count;
  int keypoint = count > 0 ? static_cast<int>(int64_t{turn} * 613 % count) : 0;
  for (int n = 0; n < std::min(count, 40 * round.count) && outcome.sought < round.count;
       ++n, keypoint += stride - (keypoint + stride >= count) * count) {
    const Pose pose{stored.poses[keypoint]};
    if (stored.photos[keypoint] != place.photo || pose.sigma() < least ||
        !(warp.depth(pose.x(), pose.y()) > 0.3f))
      continue;
    const pp_point at = warp.apply(pose.x(), pose.y());
    if (!view.holds(at)) continue;
    uint8_t& in_cell =
        taken[static_cast<int>((at.y - view.top) / view.height() * (kCells - 0.01f)) * kCells +
              static_cast<int>((at.x - view.left) / view.width() * (kCells - 0.01f))];
    if (in_cell >= most_in_cell) continue;
    const Slope s = warp.slope(pose.x(), pose.y());
    const float sigma = pose.sigma() * std::sqrt(std::fabs(s.xx * s.yy - s.xy * s.yx));
    if (!(sigma >= round.least_sigma && sigma < 6 * round.least_sigma) ||
        !picture.grown(-3 * sigma).holds(at) ||
        !place.edge.grown(-2.5f * pose.sigma()).holds({pose.x(), pose.y()}))
      continue;
    if (outcome.sought++ % 16 == 0 && stop.reached()) return false;
    ++in_cell;
    int level = 0;
    while (level + 1 < levels.count && sigma > 2.6f * static_cast<float>(1 << level)) ++level;
    const pp_point there = Levels::to_level(level).apply(at.x, at.y);
    const float side = pose.sigma() / static_cast<float>(1 << level);
    seek(levels.planes[level],
         {there.x, there.y, s.xx * side, s.yx * side, s.xy * side, s.yy * side},
         {pose.x(), pose.y()}, pose.sigma());
  }
  if (stop.reached()) return false;
  outcome.correction = correction_for(ties_, kGive, round.slack);
  outcome.agreeing = static_cast<int>(std::count_if(
      ties_.begin(), ties_.end(), [&](const Tie& tie) { return tie.agrees(outcome.correction); }));
  return true;
}

// Large blobs are found from further off, and small ones lie more precisely.
bool BlobFitter::refine(const Levels& levels, Located& place, const Stop& stop) {
  Located trial = place;
  Outcome outcome;
  if (!measure(levels, trial, {40, 3.2f, 4}, 0, outcome, stop)) return false;
  if (outcome.exact()) trial.move_to(trial.warp * outcome.correction);
  for (int round = 0, before = 0; round < kMostRounds; ++round, before = outcome.agreeing) {
    if (!measure(levels, trial, {round == 0 ? 96 : 192, 1.5f, 2}, 0, outcome, stop)) return false;
    if (!trial.move_to(trial.warp * outcome.correction)) break;
    if (outcome.exact()) place = trial, place.exact = true;
    if (outcome.exact() ? largest_move(outcome.correction, place.edge) < 1.5f
                        : outcome.agreeing < std::max(before + 4, 4 + outcome.sought / 6))
      break;
  }
  return true;
}

bool BlobFitter::correct(const Levels& levels, Located& place, int turn, float share,
                         const Stop& stop) {
  Outcome outcome;
  if (!measure(levels, place, {80, 1.3f, 2}, turn, outcome, stop)) return false;
  place.exact =
      outcome.exact() && place.move_to(place.warp * part_of(outcome.correction, place.seen, share));
  return true;
}

}  // namespace placeprint
