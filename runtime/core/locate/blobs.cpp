#include "locate/blobs.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr int kCells = 6;  // along each side of the part in view
constexpr int kQuickBlobs = 64, kTrackingBlobs = 80, kThoroughBlobs = 400, kAllBlobs = 2000;
constexpr int kMostRounds = 6;
constexpr float kLeastSigma = 1.3f;  // in the picture's pixels
constexpr float kInset = 3.2f;  // blobs within this many sigmas of the photo's edge are skipped
// These keep a step from sliding along an elongated blob.
constexpr float kLeastRoundness = 0.05f, kStiffness = 0.2f;
constexpr float kLongestStep = 0.6f;  // in sigmas: Newton's method overshoots beyond it
// The sources of error in a peak's position: the rounding of the stored position, a share of its
// sigma, and noise in grey levels.
constexpr float kStoredVariance = 0.17f, kPeakError = 0.06f, kNoise = 4;
constexpr float kExactShare = 0.36f;  // of the blobs; by chance, about one in six agrees
constexpr float kGive = 0.05f, kSlack = 2;
constexpr float kMemory = 0.96f;  // of a map's firmness, from one correction to the next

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

bool BlobFitter::Outcome::exact() const { return agreeing >= 5 + kExactShare * worth; }

// Finds the peak by Newton's method, and adds a tie from the keypoint to it. An elongated blob
// constrains only the direction across it. Returns the tie's worth, from 0 to 1. It is low for a
// faint blob, whose position is so uncertain that any map would agree with it.
float BlobFitter::seek(const Plane& plane, Patch patch, pp_point stored, float sigma,
                       float pixels) {
  pp_point to = stored;
  for (int round = 0; round < 3; ++round) {
    const Blob b = kernels_.blob_at(plane, patch);
    const float mean = (b.xx + b.yy) / 2;
    if (!(b.xx * b.yy - b.xy * b.xy > kLeastRoundness * mean * mean && std::fabs(mean) > 0.02f))
      return 0;
    const float stiff = kStiffness * mean, xx = b.xx + stiff, yy = b.yy + stiff,
                volume = xx * yy - b.xy * b.xy;
    const float unit = (1 + 0.7f * kStiffness) / volume;
    float x = (b.xy * b.y - yy * b.x) * unit, y = (b.xy * b.x - xx * b.y) * unit;
    const float length = std::sqrt(x * x + y * y);
    if (length > kLongestStep) x *= kLongestStep / length, y *= kLongestStep / length;
    to = {to.x + x * sigma, to.y + y * sigma};
    patch.x += x * patch.across_x + y * patch.down_x;
    patch.y += x * patch.across_y + y * patch.down_y;
    if (length > kLongestStep / 2) continue;
    const float noise = kNoise / pixels, peak = kPeakError * mean;
    const float scale = sigma * sigma * (peak * peak + noise * noise) / (volume * volume);
    const float across = kStoredVariance + scale * (yy * yy + b.xy * b.xy),
                down = kStoredVariance + scale * (xx * xx + b.xy * b.xy);
    const float both = -scale * b.xy * (xx + yy), inverse = 1 / (across * down - both * both);
    ties_.push_back({stored, to, down * inverse, -both * inverse, across * inverse});
    return worths_.emplace_back(std::min(0.04f * sigma * sigma * std::sqrt(inverse), 1.0f));
  }
  return 0;
}

bool BlobFitter::measure(const Levels& levels, const Placement& place, int wanted, int turn,
                         Outcome& outcome, const Stop& stop) {
  const Stored stored = model_.library[place.place];
  const Warp warp = levels.from_frame * place.warp;
  const Box picture = levels.box(), view = place.reach(levels.from_frame, picture);
  const Slope usual = warp.slope(place.seen.x, place.seen.y);
  const float least =
      0.8f * kLeastSigma / std::sqrt(std::fabs(usual.xx * usual.yy - usual.xy * usual.yx));
  float taken[kCells * kCells] = {};
  const float most_in_cell = 0.04f * wanted;
  ties_.clear(), worths_.clear();
  int sought = 0;
  float gathered = 0;
  // Neighbours in a kd-tree have similar descriptors, so keypoints are visited in a scattered
  // order.
  const int count = view.width() > 0 ? stored.keypoints() : 0,
            stride = count % 7919 == 0 ? 1 : 7919 % count;
  int keypoint = count > 0 ? static_cast<int>(int64_t{turn} * 613 % count) : 0;
  for (int n = 0;
       n < std::min(count, 40 * wanted) && sought < 1.6f * wanted && gathered < 0.6f * wanted;
       ++n, keypoint += stride - (keypoint + stride >= count) * count) {
    const Pose pose{stored.poses[keypoint]};
    if (stored.photos[keypoint] != place.photo || pose.sigma() < least ||
        !(warp.depth(pose.x(), pose.y()) > 0.3f))
      continue;
    const pp_point at = warp.apply(pose.x(), pose.y());
    if (!view.holds(at)) continue;
    float& in_cell =
        taken[static_cast<int>((at.y - view.top) / view.height() * (kCells - 0.01f)) * kCells +
              static_cast<int>((at.x - view.left) / view.width() * (kCells - 0.01f))];
    if (in_cell >= most_in_cell) continue;
    const Slope s = warp.slope(pose.x(), pose.y());
    const float sigma = pose.sigma() * std::sqrt(std::fabs(s.xx * s.yy - s.xy * s.yx));
    if (!(sigma >= kLeastSigma && sigma < 8 * kLeastSigma) ||
        !picture.grown(-3 * sigma).holds(at) ||
        !place.edge.grown(-kInset * pose.sigma()).holds({pose.x(), pose.y()}))
      continue;
    if (sought++ % 16 == 0 && stop.reached()) return false;
    int level = 0;
    while (level + 1 < levels.count && sigma > 2.6f * static_cast<float>(1 << level)) ++level;
    const pp_point there = Levels::to_level(level).apply(at.x, at.y);
    const float side = pose.sigma() / static_cast<float>(1 << level);
    const float worth = seek(levels.planes[level],
                             {there.x, there.y, s.xx * side, s.yx * side, s.xy * side, s.yy * side},
                             {pose.x(), pose.y()}, pose.sigma(), sigma);
    gathered += worth, in_cell += 0.2f + worth;
  }
  if (stop.reached()) return false;
  outcome.correction = correction_for(ties_, kGive, kSlack);
  outcome.worth = gathered, outcome.agreeing = outcome.firmness = 0;
  pp_point sums{}, squares{};
  for (size_t i = 0; i < ties_.size(); ++i)
    if (const Tie& tie = ties_[i]; tie.agrees(outcome.correction)) {
      const float firm = std::sqrt(std::max(tie.xx * tie.yy - tie.xy * tie.xy, 0.0f));
      outcome.agreeing += worths_[i], outcome.firmness += firm;
      for (float pp_point::* axis : {&pp_point::x, &pp_point::y})
        sums.*axis += firm * tie.from.*axis,
            squares.*axis += firm * tie.from.*axis * tie.from.*axis;
    }
  // The box that has their mean and their variance.
  const float unit = 1 / (outcome.firmness + 1e-6f), x = sums.x * unit, y = sums.y * unit;
  const float across = std::sqrt(3 * std::max(squares.x * unit - x * x, 0.0f)),
              down = std::sqrt(3 * std::max(squares.y * unit - y * y, 0.0f));
  outcome.pinned = {x - across, y - down, x + across, y + down};
  return true;
}

// Each round refits the map to the blobs that agree, so the part that fits grows from round to
// round.
bool BlobFitter::refine(const Levels& levels, Placement& place, Effort effort, const Stop& stop) {
  Placement trial = place;
  Outcome outcome;
  float most = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const bool quick = round == 0 && effort == Effort::kQuick;
    const int wanted = quick                                       ? kQuickBlobs
                       : place.exact && effort == Effort::kPrecise ? kAllBlobs
                                                                   : kThoroughBlobs;
    if (!measure(levels, trial, wanted, 0, outcome, stop)) return false;
    if (outcome.agreeing < std::max(most, 2 + outcome.worth / 6) ||
        !trial.move_to(trial.warp * outcome.correction))
      break;
    const bool exact = outcome.exact();
    if (exact) {
      place = trial, place.exact = true;
      place.firmness = outcome.firmness, place.pinned = outcome.pinned;
    }
    const float move = largest_move(outcome.correction, place.edge);
    if (quick ? outcome.agreeing < kExactShare * outcome.worth ||
                    (exact && move < 3 && outcome.firmness > 60)
              : exact && move < 1 && (effort != Effort::kPrecise || wanted == kAllBlobs))
      break;
    most = 0.95f * outcome.agreeing;
  }
  return true;
}

bool BlobFitter::correct(const Levels& levels, Placement& place, int turn, const Stop& stop) {
  Outcome outcome;
  if (!measure(levels, place, kTrackingBlobs, turn, outcome, stop)) return false;
  if (place.exact) outcome.agreeing *= 1.2f;  // hysteresis
  place.exact = outcome.exact();
  if (!place.exact) return true;
  place.pinned = outcome.pinned;
  place.firmness = kMemory * place.firmness + outcome.firmness;
  place.move_to(place.warp * part_of(outcome.correction, place.seen,
                                     outcome.firmness / (place.firmness + 1e-6f)));
  return true;
}

}  // namespace placeprint
