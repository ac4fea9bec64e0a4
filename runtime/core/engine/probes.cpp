#include "engine/probes.h"

#include <algorithm>
#include <cmath>

#include "engine/queries.h"
#include "model/traits.h"

namespace placeprint {
namespace {

constexpr int kCell = 32;  // steps of a stored position: 40 pixels
constexpr int kTurns = 255;
constexpr size_t kGuides = 48;                   // the best inliers, which probes follow
constexpr float kReach = 50, kStiffness = 0.3f;  // pixels; the map's own weight against theirs
constexpr float kMiddle = 0.28f;

}  // namespace

float off_centre(const Stored& place, int photo, float x, float y) {
  const int16_t* size = place.photo_sizes + 2 * photo;
  return std::max(std::fabs(x / size[0] - 0.5f), std::fabs(y / size[1] - 0.5f));
}

// Each keypoint of the photo that lands in the picture, with its turn among those of its cell.
bool Prober::list_visible(const Workspace& work, const Stored& place, const Fit& fit,
                          const Stop& stop) {
  const float width = static_cast<float>(work.picture.width),
              height = static_cast<float>(work.picture.height);
  const float least = work.first_octave > 0 ? 2.6f : 0.9f;
  uint8_t taken[(1024 / kCell) * (1024 / kCell)] = {};
  visible_.clear();
  // A kd-tree's neighbours are alike, so they are visited in a scattered order.
  const int count = place.keypoints(), stride = count % 7919 == 0 ? 1 : 7919 % count;
  for (int n = 0, keypoint = 0; n < count;
       ++n, keypoint += stride - (keypoint + stride >= count) * count) {
    if (n % 2048 == 0 && stop.reached()) return false;
    if (place.photos[keypoint] != fit.photo) continue;
    const Pose pose{place.poses[keypoint]};
    if (!(fit.warp.depth(pose.x(), pose.y()) > 0.3f)) continue;
    const pp_point at = fit.warp.apply(pose.x(), pose.y());
    const Slope slope = fit.warp.slope(pose.x(), pose.y());
    const float a = slope.xx * pose.sigma(), b = slope.xy * pose.sigma();
    const float c = slope.yx * pose.sigma(), d = slope.yy * pose.sigma();
    const float sigma = std::sqrt(std::fabs(a * d - b * c)), edge = 3 * sigma;
    if (!(sigma > least && at.x > edge && at.y > edge && at.x < width - edge &&
          at.y < height - edge))
      continue;
    const float cos = cosine(pose.angle()), sin = sine(pose.angle());
    uint8_t& turn =
        taken[(pose.bits >> 10 & 1023) / kCell * (1024 / kCell) + (pose.bits & 1023) / kCell];
    visible_.push_back(
        {keypoint,
         turn,
         {at.x, at.y, a * cos + b * sin, c * cos + d * sin, b * cos - a * sin, d * cos - c * sin}});
    turn += turn < kTurns;
  }
  return true;
}

// Every cell's first keypoint comes before any cell's second, so that a busy corner counts little.
void Prober::thin_out(size_t count) {
  if (visible_.size() <= count) return;
  size_t sizes[kTurns + 1] = {};
  for (const Visible& one : visible_) ++sizes[one.turn];
  int last = 0;
  while (count > sizes[last]) count -= sizes[last++];
  size_t kept = 0, owed = 0;
  for (const Visible& one : visible_) {
    if (one.turn > last || (one.turn == last && (owed += count) < sizes[last])) continue;
    if (one.turn == last) owed -= sizes[last];
    visible_[kept++] = one;
  }
  visible_.resize(kept);
}

// Places have depth, so a probe slips off the map as the inliers around it do.
void Prober::follow_depth(const Workspace& work, const Fit& fit) {
  const Matches& m = work.matches;
  const size_t count = visible_.size();
  float x[kMaxProbes], y[kMaxProbes], slip_x[kMaxProbes] = {}, slip_y[kMaxProbes] = {},
                                      total[kMaxProbes];
  for (size_t i = 0; i < count; ++i)
    x[i] = visible_[i].patch.x, y[i] = visible_[i].patch.y, total[i] = kStiffness;
  for (size_t n = 0; n < std::min(work.kept.size(), kGuides); ++n) {
    const int match = work.kept[n];
    const pp_point at = fit.warp.apply(m.from_x[match], m.from_y[match]);
    const float own_x = m.to_x[match] - at.x, own_y = m.to_y[match] - at.y;
    for (size_t i = 0; i < count; ++i) {
      const float near = 1 / (1 + ((at.x - x[i]) * (at.x - x[i]) + (at.y - y[i]) * (at.y - y[i])) *
                                      (1 / (kReach * kReach)));
      slip_x[i] += near * near * own_x, slip_y[i] += near * near * own_y, total[i] += near * near;
    }
  }
  for (size_t i = 0; i < count; ++i)
    visible_[i].patch.x += slip_x[i] / total[i], visible_[i].patch.y += slip_y[i] / total[i];
}

// By chance a rank is uniform, so log(count / rank) has a mean of 1.
void Prober::rank(const Stored& place, const Fit& fit, int pitch) {
  const int count = static_cast<int>(visible_.size());
  int16_t own[kMaxProbes], sorted[kMaxProbes], nearer[kMaxProbes] = {};
  for (int i = 0; i < count; ++i) sorted[i] = own[i] = distances_[i * pitch + i];
  for (int j = 0; j < count; ++j)
    for (int i = 0; i < count; ++i)
      nearer[i] = static_cast<int16_t>(nearer[i] + (distances_[j * pitch + i] <= own[i]));
  std::nth_element(sorted, sorted + count / 7, sorted + count);
  const int far = 2 * sorted[count / 7] + 200;
  constexpr float kOne = 92;  // the natural logarithm's unit, in log_steps
  const float most = static_cast<float>(log_steps(2.0f * static_cast<float>(count))) - kOne;
  for (int i = 0; i < count; ++i) {
    const int keypoint = visible_[i].keypoint;
    const Pose pose{place.poses[keypoint]};
    probes.push_back({{visible_[i].patch.x, visible_[i].patch.y},
                      1 - static_cast<float>(log_steps(2.0f * nearer[i] - 1)) / most,
                      nearer[i] > 2 || own[i] > far,
                      place.traits != nullptr && Traits{place.traits[keypoint]}.printed(),
                      off_centre(place, fit.photo, pose.x(), pose.y()) < kMiddle});
  }
}

bool Prober::probe(const Kernels& kernels, const Workspace& work, const Projection& projection,
                   const Stored& place, const Fit& fit, int count, const Stop& stop) {
  probes.clear();
  if (!list_visible(work, place, fit, stop)) return false;
  thin_out(count);
  count = static_cast<int>(visible_.size());
  if (count < 4) return true;
  follow_depth(work, fit);
  const int stored = (count + kLeaf - 1) / kLeaf * kLeaf;
  codes_.resize(stored / kBlock * kBlockBytes);
  queries_.clear();
  for (int i = 0; i < count; ++i) {
    if (i % 16 == 0 && stop.reached()) return false;
    uint8_t descriptor[kSiftSize];
    int8_t projected[kDimensions];
    kernels.describe_patch(work, visible_[i].patch, descriptor);
    kernels.project(projection, descriptor, 1, projected);
    queries_.push_back(query_of(projected));
    copy_codes(place.tree.codes, visible_[i].keypoint, codes_.data(), i);
  }
  distances_.resize((count + 1) * stored);
  kernels.distances(queries_.data(), count, codes_.data(), stored, distances_.data());
  rank(place, fit, stored);
  return true;
}

}  // namespace placeprint
