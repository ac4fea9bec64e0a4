#include "pointing/blobs.h"

#include <algorithm>
#include <cmath>
#include "/tmp/vid/dbg.h"

namespace placeprint {
namespace {

constexpr int kCells = 6;                // along each side of the part in view
constexpr float kStoredVariance = 0.2f;  // of a stored position, which is rounded to 1.25 pixels
constexpr float kPeakError = 0.07f;      // of a round blob's centre, in sigmas
constexpr float kLongestStep = 0.6f;     // in sigmas: Newton's method overshoots beyond it
constexpr float kLeastSigma = 1.3f;  // in the picture's pixels
constexpr float kGive = 0.05f, kSlack = 2;
constexpr int kTrackingBlobs = 72;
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

// By chance, about one in six agrees.
bool BlobFitter::Outcome::exact() const { return agreeing >= KNOB("EA",5) + KNOB("EB",0.36f) * worth; }

// Climbs to the peak, and ties the keypoint to it. A long blob ties firmly only across itself.
// Returns what the tie is worth, from 0 to 1: a faint blob's is so loose that any map would agree.
float BlobFitter::seek(const Plane& plane, Patch patch, pp_point stored, float sigma, float pixels) {
  pp_point to = stored;
  for (int round = 0; round < 3; ++round) {
    const Blob b = kernels_.blob_at(plane, patch);
    const float mean = (b.xx + b.yy) / 2;
    if (!(b.xx * b.yy - b.xy * b.xy > KNOB("VOL",0.05f) * mean * mean && std::fabs(mean) > 0.02f)) return 0;
    const float stiff = KNOB("STIFF",0.2f) * mean, xx = b.xx + stiff, yy = b.yy + stiff, volume = xx * yy - b.xy * b.xy;
    float x = (b.xy * b.y - yy * b.x) / volume * (1+KNOB("STIFF",0.2f)*.7f), y = (b.xy * b.x - xx * b.y) / volume* (1+KNOB("STIFF",0.2f)*.7f);
    const float length = std::sqrt(x * x + y * y);
    if (length > kLongestStep) x *= kLongestStep / length, y *= kLongestStep / length;
    to = {to.x + x * sigma, to.y + y * sigma};
    patch.x += x * patch.across_x + y * patch.down_x;
    patch.y += x * patch.across_y + y * patch.down_y;
    if (length > KNOB("CONV",0.3f)) continue;
    const float noise = KNOB("NOISE",4.f) / pixels, peak = KNOB("PEAK",0.06f);
    const float scale = sigma * sigma * (peak * peak * mean * mean + noise * noise) / (volume * volume);
    const float across = KNOB("STO",0.17f) + scale * (yy * yy + b.xy * b.xy), down = KNOB("STO",0.17f) + scale * (xx * xx + b.xy * b.xy);
    const float both = -scale * b.xy * (xx + yy), inverse = 1 / (across * down - both * both);
    ties_.push_back({stored, to, down * inverse, -both * inverse, across * inverse});
    return worths_.emplace_back(std::min(KNOB("WC",0.04f) * sigma * sigma * std::sqrt(inverse), 1.0f));
  }
  return 0;
}

bool BlobFitter::measure(const Levels& levels, const Located& place, int wanted, int turn,
                         Outcome& outcome, const Stop& stop) {
  const Stored stored = model_.library[place.place];
  const Warp warp = levels.from_frame * place.warp;
  const Box picture = levels.box(), view = place.reach(levels.from_frame, picture);
  const Slope usual = warp.slope(place.seen.x, place.seen.y);
  const float least =
      0.8f * kLeastSigma / std::sqrt(std::fabs(usual.xx * usual.yy - usual.xy * usual.yx));
  float taken[kCells * kCells] = {};
  const float most_in_cell = KNOB("MC",0.04f) * wanted;
  ties_.clear(), worths_.clear();
  int sought = 0;
  float gathered = 0;
  // A kd-tree's neighbours are alike, so they are visited in a scattered order.
  const int count = view.width() > 0 ? stored.keypoints() : 0,
            stride = count % 7919 == 0 ? 1 : 7919 % count;
  int keypoint = count > 0 ? static_cast<int>(int64_t{turn} * 613 % count) : 0;
  for (int n = 0; n < std::min(count, 40 * wanted) && sought < KNOB("MX",1.6) * wanted && gathered < KNOB("GA",0.6f) * wanted;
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
        !place.edge.grown(-KNOB("INSET",3.2f) * pose.sigma()).holds({pose.x(), pose.y()}))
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
  for (size_t i = 0; i < ties_.size(); ++i)
    if (const Tie& tie = ties_[i]; tie.agrees(outcome.correction)) {
      outcome.agreeing += worths_[i];
      outcome.firmness += std::sqrt(std::max(tie.xx * tie.yy - tie.xy * tie.xy, 0.0f));
    }
  DBG("[%d %.0f %.0f f%.0f m%.1f] ",sought,outcome.worth,outcome.agreeing,outcome.firmness,largest_move(outcome.correction,place.edge));
  return true;
}

// A map that is far off is drawn in from where it fits, a round at a time.
bool BlobFitter::refine(const Levels& levels, Located& place, bool thorough, const Stop& stop) {
  Located trial = place;
  Outcome outcome;
  float most = 0;
  for (int round = 0; round < kMostRounds; ++round, thorough = true) {
    if (!measure(levels, trial, thorough ? (int)KNOB("RN",400) : (int)KNOB("R0",64), 0, outcome, stop)) return false;
    if (outcome.agreeing < std::max(most, 2 + outcome.worth / 6) || !trial.move_to(trial.warp * outcome.correction)) break;
    if (outcome.exact()) place = trial, place.exact = true, place.firmness = outcome.firmness;
    const float move = largest_move(outcome.correction, place.edge);
    if (thorough ? outcome.exact() && move < KNOB("RM",1) : !outcome.exact() || (move < KNOB("R1",3) && outcome.firmness > KNOB("RF",60))) break;
    most = 0.95f * outcome.agreeing;
  }
  return true;
}

bool BlobFitter::correct(const Levels& levels, Located& place, int turn, const Stop& stop) {
  Outcome outcome;
  if (!measure(levels, place, kTrackingBlobs, turn, outcome, stop)) return false;
  if (place.exact) outcome.agreeing *= 1.2f;  // so that it does not come and go
  place.exact = outcome.exact();
  if (!place.exact) return true;
  place.firmness = KNOB("MEM",0.98f) * place.firmness + outcome.firmness;
  place.move_to(place.warp * part_of(outcome.correction, place.seen, outcome.firmness / (place.firmness + 1e-6f)));
  return true;
}

}  // namespace placeprint
