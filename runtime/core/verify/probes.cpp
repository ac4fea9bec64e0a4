#include "verify/probes.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "data/traits.h"
#include "features/queries.h"

namespace placeprint {
namespace {

constexpr int kCell = 32;  // steps of a stored position: 40 pixels
constexpr int kTurns = 255;
constexpr size_t kGuides = 48;      // the best inliers, whose residuals shift the probes
constexpr float kStiffness = 0.3f;  // the weight of a shift of zero against those residuals
constexpr float kMiddle = 0.28f;
constexpr float kChancePrint = 0.25f;  // this share of a high-contrast façade can pass for print

struct Tally {
  float count = 0, worth = 0, misses = 0;

  // The added constants pull the means of a few probes towards 0.
  float agreement() const { return worth / (count + 4); }
  float missing() const { return misses / (count + 2); }
};

}  // namespace

float off_centre(const Stored& place, int photo, float x, float y) {
  const int16_t* size = place.photo_sizes + 2 * photo;
  return std::max(std::fabs(x / size[0] - 0.5f), std::fabs(y / size[1] - 0.5f));
}

// Lists the photo's keypoints that land in the picture. `turn` counts the earlier ones in the same
// cell of a grid.
bool Prober::list_visible(const Workspace& work, const Stored& place, const Fit& fit,
                          const Stop& stop) {
  const float width = static_cast<float>(work.picture.width),
              height = static_cast<float>(work.picture.height);
  const float least = work.first_octave > 0 ? 2.6f : 0.9f;
  const float volume = std::fabs(fit.warp.volume());
  uint8_t taken[(1024 / kCell) * (1024 / kCell)] = {};
  visible_.clear();
  // Neighbours in a kd-tree have similar descriptors, so keypoints are visited in a scattered
  // order.
  const int count = place.keypoints(), stride = count % 7919 == 0 ? 1 : 7919 % count;
  // Most are filtered out. The filter has no branch, since the processor could not predict one.
  constexpr int kBatch = 1024;
  for (int first = 0, keypoint = 0; first < count; first += kBatch) {
    if (stop.reached()) return false;
    int32_t own[kBatch];
    int of_photo = 0, large = 0;
    for (int n = std::min(kBatch, count - first); n > 0; --n) {
      own[of_photo] = keypoint, of_photo += place.photos[keypoint] == fit.photo;
      keypoint += keypoint >= count - stride ? stride - count : stride;
    }
    // A homography scales areas by its determinant over the depth cubed.
    const auto sized = [&](Pose pose) {
      const float depth = fit.warp.depth(pose.x(), pose.y());
      return std::tuple(depth, depth * depth * depth, pose.sigma() * pose.sigma() * volume);
    };
    for (int n = 0; n < of_photo; ++n) {
      const auto [depth, cube, area] = sized({place.poses[own[n]]});
      own[large] = own[n], large += (depth > 0.3f) & (area > least * least * cube);
    }
    for (int n = 0; n < large; ++n) {
      const Pose pose{place.poses[own[n]]};
      const auto [_, cube, area] = sized(pose);
      const pp_point at = fit.warp.apply(pose.x(), pose.y());
      const float inset = std::min(std::min(at.x, width - at.x), std::min(at.y, height - at.y));
      if (!(inset > 0 && inset * inset * cube > 9 * area)) continue;
      uint8_t& turn =
          taken[(pose.bits >> 10 & 1023) / kCell * (1024 / kCell) + (pose.bits & 1023) / kCell];
      visible_.push_back({own[n], turn, {at.x, at.y, 0, 0, 0, 0}});
      turn += turn < kTurns;
    }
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

void Prober::shape(const Stored& place, const Fit& fit) {
  for (Visible& one : visible_) {
    const Pose pose{place.poses[one.keypoint]};
    const Slope s = fit.warp.slope(pose.x(), pose.y());
    const float cos = pose.sigma() * cosine(pose.angle()), sin = pose.sigma() * sine(pose.angle());
    one.patch.across_x = s.xx * cos + s.xy * sin, one.patch.across_y = s.yx * cos + s.yy * sin;
    one.patch.down_x = s.xy * cos - s.xx * sin, one.patch.down_y = s.yy * cos - s.yx * sin;
  }
}

// To allow for parallax, each probe is shifted by the weighted mean residual of the inliers near
// it.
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
      const float near = nearness(at.x - x[i], at.y - y[i]);
      slip_x[i] += near * own_x, slip_y[i] += near * own_y, total[i] += near;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    visible_[i].patch.x += slip_x[i] / total[i], visible_[i].patch.y += slip_y[i] / total[i];
    visible_[i].apart = total[i] < 2 * kStiffness;
  }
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
    probes_.push_back({1 - static_cast<float>(log_steps(2.0f * nearer[i] - 1)) / most,
                       nearer[i] > 2 || own[i] > far,
                       place.traits != nullptr && Traits{place.traits[keypoint]}.printed(),
                       off_centre(place, fit.photo, pose.x(), pose.y()) < kMiddle,
                       visible_[i].apart});
  }
}

bool Prober::probe(const Kernels& kernels, const Workspace& work, const Projection& projection,
                   const Stored& place, const Fit& fit, int count, const Stop& stop) {
  probes_.clear();
  if (!list_visible(work, place, fit, stop)) return false;
  in_view_ = visible_.size();
  thin_out(count);
  count = static_cast<int>(visible_.size());
  if (count < 4) return true;
  shape(place, fit);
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
  distances_.resize(count * stored);
  kernels.distances(queries_.data(), count, codes_.data(), stored, distances_.data());
  rank(place, fit, stored);
  return true;
}

void Prober::measure(const Stored& place, Measurements& out) const {
  Tally all, middle, apart, print;
  for (const Probe& probe : probes_) {
    const auto add = [&](Tally& tally, bool counts) {
      if (counts) tally.count += 1, tally.worth += probe.worth, tally.misses += probe.misses;
    };
    add(all, true), add(middle, probe.central), add(apart, probe.apart), add(print, probe.printed);
  }
  // Where there are few probes of a kind, the rest stand in for them.
  const auto of_kind = [&](const Tally& own) {
    return (own.worth + 4 * all.agreement()) / (own.count + 4);
  };
  out[measured::found_share] =
      out[measured::inliers] /
      (std::min(static_cast<float>(in_view_), out[measured::keypoints]) + 10);
  out[measured::probes] = all.count;
  out[measured::probes_agree] = all.agreement();
  out[measured::probes_evidence] = all.worth / std::sqrt(all.count + 4);
  out[measured::probes_agree_middle] = of_kind(middle);
  out[measured::probes_agree_apart] = of_kind(apart);
  out[measured::probes_miss] = all.missing();
  out[measured::probes_unmet] = out.sharpness() * (1 - all.agreement());
  out[measured::probes_unmet_middle] = out.sharpness() * (1 - of_kind(middle));
  if (place.traits == nullptr) return;
  const float printed = print.count / std::max(all.count, 1.0f);
  out[measured::printed] = std::max(printed - kChancePrint, 0.0f);
  out[measured::print_unmet] = out.sharpness() * printed * print.missing();
}

bool Prober::sees_print() const {
  size_t printed = 0, missed = 0;
  for (const Probe& probe : probes_)
    printed += probe.printed, missed += probe.printed && probe.misses;
  return 5 * printed > probes_.size() || missed >= 2;
}

}  // namespace placeprint
