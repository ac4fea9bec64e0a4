#include "verify/fit_measurements.h"

#include <algorithm>
#include <cmath>

#include "data/traits.h"
#include "verify/probes.h"

namespace placeprint {
namespace {

using namespace measured;

constexpr size_t kLeastRefitted = 10;  // inliers: fewer do not determine a homography well
constexpr size_t kField = 5;
constexpr int kBestMatches = 24;
constexpr size_t kCompared = 48;  // inliers, which come best first

float error_of(const Matches& m, int i, const Warp& warp) {
  const pp_point at = warp.apply(m.from_x[i], m.from_y[i]);
  const float x = at.x - m.to_x[i], y = at.y - m.to_y[i];
  return std::sqrt(x * x + y * y);
}

// Returns the inliers' weighted mean in the photo.
pp_point measure_matches(const Workspace& work, const Stored& place, const Fit& fit,
                         Measurements& out) {
  const Matches& m = work.matches;
  float weights = 1e-6f, plain = 0, alike = 0, rare = 0, x = 0, y = 0, all = 0;
  std::vector<float> errors;
  std::vector<pp_point> points;
  for (const int i : work.kept) {
    const float own = work.likeness[m.query[i]];
    weights += m.weight[i], plain += own, alike += m.weight[i] * own;
    x += m.weight[i] * m.from_x[i], y += m.weight[i] * m.from_y[i];
    rare += place.traits != nullptr ? Traits{place.traits[m.keypoint[i]]}.rarity() : NAN;
    errors.push_back(error_of(m, i, fit.warp));
    points.push_back({m.from_x[i], m.from_y[i]});
  }
  float best = 1e-6f, best_fitted = 0, squares = 0;
  for (int i = 0; i < std::min(m.count, kBestMatches); ++i) best += m.weight[i];
  for (const int i : work.kept)
    best_fitted += i < kBestMatches ? m.weight[i] : 0, squares += m.weight[i] * m.weight[i];
  for (const int query : m.query) all += work.likeness[query];
  const float count = static_cast<float>(work.kept.size()), unfitted = std::max(all - plain, 0.0f);
  const int16_t* size = place.photo_sizes + 2 * fit.photo;
  pp_point centre, deviation;
  spread_of(span_of(points), centre, deviation);
  std::nth_element(errors.begin(), errors.begin() + errors.size() / 2, errors.end());

  out[evidence] = fit.evidence;
  out[plain_evidence] = plain;
  out[inliers] = count;
  out[best_matches] = best_fitted / best;
  out[strong_evidence] = squares;
  out[likeness] = alike / weights;
  out[rarity] = rare / count;
  out[residual] = errors[errors.size() / 2];
  out[spread] = std::sqrt(deviation.x / size[0] * deviation.y / size[1]);
  out[measured::off_centre] = placeprint::off_centre(place, fit.photo, x / weights, y / weights);
  out[keypoints] = static_cast<float>(work.nearest.size());
  out[strays] = unfitted / out[keypoints];
  out[over_strays] = 100 * fit.evidence / (unfitted + 100);
  out[views] = static_cast<float>(place.photo_count);
  return {x / weights, y / weights};
}

// `at` lies in the photo.
void measure_pose(const int16_t* photo_size, pp_point frame_size, pp_point at,
                  Candidate& candidate) {
  Measurements& out = candidate.measurements;
  const Slope s = candidate.warp.slope(at.x, at.y);
  const float squares = s.xx * s.xx + s.xy * s.xy + s.yx * s.yx + s.yy * s.yy;
  const pp_point seen = candidate.warp.apply(at.x, at.y);
  out[skew] = std::sqrt(std::max(squares / (2 * s.zoom() * s.zoom()) - 1, 0.0f));
  out[frame_off_centre] =
      std::max(std::fabs(seen.x / frame_size.x - 0.5f), std::fabs(seen.y / frame_size.y - 0.5f));
  const float shift = std::max(std::fabs(at.x / photo_size[0] - seen.x / frame_size.x),
                               std::fabs(at.y / photo_size[1] - seen.y / frame_size.y));
  out[laid_over] = out.sharpness() / (1 + 100 * shift);
}

void measure_signature(const Model& model, const Pass& pass, int place, Measurements& out) {
  const std::vector<float>& all = pass.cues.similarity;
  size_t rank = 0;
  for (const int other : pass.shortlist.places) {
    if (model.links.same_scene(place, other)) continue;
    const float lead = 100 * (all[place] - all[other]);
    if (++rank == 1) out[signature_lead] = lead;
    if (rank == kField) {
      out[signature_over_field] = lead;
      break;
    }
  }
}

}  // namespace

void measure_fit(const Model& model, const Pass& pass, const Fit& fit, pp_point frame_size,
                 Candidate& candidate) {
  const Stored stored = model.library[candidate.place];
  Measurements& out = candidate.measurements;
  const pp_point middle = measure_matches(pass.work, stored, fit, out);
  measure_pose(stored.photo_sizes + 2 * fit.photo, frame_size, middle, candidate);
  if (model.signatures.count > 0) measure_signature(model, pass, candidate.place, out);
  // Without rarities, evidence is on another scale.
  if (stored.traits == nullptr || !model.upright())
    out[evidence] = out[over_strays] = out[strong_evidence] = NAN;
  if (model.strangers.size == 0) return;
  const Strangers& own = model.strangers[candidate.place];
  out[stranger_mirrored] = out[evidence] / (1 + own.mirrored);
  out[stranger_first] = out[evidence] / (1 + own.first);
  out[stranger_third] = out[evidence] / (1 + own.third);
  out[stranger_usual] = out[evidence] / (1 + model.usual_stranger);
}

// Parallax gives neighbouring inliers similar residuals, while chance matches have unrelated ones.
void measure_coherence(const Workspace& work, const Fit& fit, Measurements& out) {
  const Matches& m = work.matches;
  const size_t count = std::min(work.kept.size(), kCompared);
  float x[kCompared], y[kCompared], off_x[kCompared], off_y[kCompared], errors[kCompared];
  for (size_t n = 0; n < count; ++n) {
    const int i = work.kept[n];
    const pp_point at = fit.warp.apply(m.from_x[i], m.from_y[i]);
    x[n] = at.x, y[n] = at.y, off_x[n] = m.to_x[i] - at.x, off_y[n] = m.to_y[i] - at.y;
  }
  float total[kCompared], slip_x[kCompared] = {}, slip_y[kCompared] = {};
  std::fill_n(total, count, 0.05f);
  for (size_t k = 0; k < count; ++k) {
    float near[kCompared];
    for (size_t n = 0; n < count; ++n) near[n] = nearness(x[k] - x[n], y[k] - y[n]);
    near[k] = 0;
    for (size_t n = 0; n < count; ++n)
      total[n] += near[n], slip_x[n] += near[n] * off_x[k], slip_y[n] += near[n] * off_y[k];
  }
  float weights = 1e-6f, scale_errors = 0, coherent = 0;
  for (size_t n = 0; n < count; ++n) {
    const float u = off_x[n] - slip_x[n] / total[n], v = off_y[n] - slip_y[n] / total[n];
    const int i = work.kept[n];
    const float expected = fit.warp.slope(m.from_x[i], m.from_y[i]).zoom();
    const float scale = 2 * std::fabs(m.zoom[i] - expected) / (m.zoom[i] + expected);
    errors[n] = std::sqrt(u * u + v * v);
    weights += m.weight[i], scale_errors += m.weight[i] * scale;
    coherent += m.weight[i] / (1 + (u * u + v * v) / 25) / (1 + scale * scale / 0.04f);
  }
  std::nth_element(errors, errors + count / 2, errors + count);
  out[scale_error] = scale_errors / weights;
  out[local_residual] = errors[count / 2];
  out[coherent_evidence] = out[evidence] * coherent / weights;
}

Warp tightened(const Workspace& work, const Fit& fit, float residual) {
  Warp warp = fit.warp;
  std::vector<int32_t> near;
  // `fit_warp` refuses maps that mirror, so a mirrored pass keeps its map as it is.
  for (int round = 0; round < 2 && !work.aspect.mirrored; ++round) {
    near.clear();
    for (const int i : work.kept)
      if (error_of(work.matches, i, warp) < 1 + (round == 0 ? 2 : 1.5f) * residual)
        near.push_back(i);
    if (near.size() < kLeastRefitted || !fit_warp(work.matches, near, true, warp)) break;
  }
  return warp;
}

}  // namespace placeprint
