// The verifier's use of the network: it proposes places, adds to each candidate's measurements, and
// gives a pose where the keypoints have none.
#include <algorithm>
#include <cmath>

#include "verify/verifier.h"

namespace placeprint {
namespace {

using namespace measured;

// A pose from keypoints with less evidence gives way to one with which far more cells agree.
constexpr float kFirmEvidence = 8;
constexpr float kCellSigma = 8;  // a cell pins a point down about as well as a keypoint this large

// How far a map is from laying one whole picture over the other. At 1, by a zoom of 2 or a turn of
// 40 degrees, the network no longer matches.
float strain_of(const Slope& s, float usual_zoom) {
  constexpr float kTangentOf40 = 0.84f;
  const float zoom = s.zoom() / usual_zoom, across = std::fabs(s.yx - s.xy), along = s.xx + s.yy;
  if (!(along > 0 && zoom > 0 && s.xx * s.yy > s.xy * s.yx)) return INFINITY;
  return std::max(std::max(zoom, 1 / zoom) - 1, across / along / kTangentOf40);
}

}  // namespace

bool Verifier::propose(const Rung& rung, const Step& step, const PlaceSet& among,
                       const Stop& stop) {
  if (!cells.screen(among, step.screened, stop)) return false;
  for (const Candidate& one : candidates)
    if (one.evidence > kWorthInspecting && !cells.match(one.place, one.photo, stop)) return false;
  finalists_.clear();
  for (CellFit* own : cells.leading(step.places)) {
    if (!inspect_cells(rung, *own, stop)) return false;
    if (std::none_of(candidates.begin(), candidates.end(),
                     [&](const Candidate& one) { return one.place == own->place; }))
      finalists_.push_back(own->place);
  }
  return check(rung, *cells.pass(), span_of(finalists_), stop);
}

// What the stored keypoints and edges say to the cells' pose.
bool Verifier::inspect_cells(const Rung& rung, CellFit& own, const Stop& stop) {
  Workspace& work = cells.pass()->work;
  const Stored stored = model_.library[own.place];
  const int first = own.kept[0];
  const float zoom =
      own.fit.warp.slope(own.matches.from_x[first], own.matches.from_y[first]).zoom();
  Measurements found;
  work.matches = own.matches, work.kept = own.kept;
  if (!prober_.probe(kernels_, work, model_.projection, stored, own.fit, rung.probes, stop) ||
      !edges_.compare(kernels_, work, stored, own.fit.photo, own.fit.warp, zoom, found, stop))
    return false;
  prober_.measure(stored, found);
  own.printed = prober_.sees_print();
  own.measurements[cell_probes] = found[probes_evidence];
  own.measurements[cell_edges] = found[edge_evidence];
  return true;
}

bool Verifier::corroborate(Candidate& candidate, const Stop& stop) {
  if (candidate.corroborated) return true;
  const int place = candidate.place;
  if (candidate.evidence > kWorthInspecting && !cells.match(place, candidate.photo, stop))
    return false;
  const CellFit* own = cells.best_of(place);
  if (own == nullptr) return true;
  if (stop.reached()) return false;
  candidate.corroborated = true;

  const Pass& pass = *cells.pass();
  CellMatcher::Agreement by_cells, by_keypoints;
  float strain = INFINITY;
  if (!own->kept.empty()) by_cells = cells.agreement(place, own->fit.photo, own->fit.warp);
  if (candidate.inliers.count > 0) {
    const Warp warp = pass.to_frame.inverse() * candidate.warp;
    const pp_point seen = candidate.warp.inverse().apply(candidate.centre.x, candidate.centre.y);
    const int16_t* size = model_.library[place].photo_sizes + 2 * candidate.photo;
    const float area = static_cast<float>(pass.work.picture.width * pass.work.picture.height);
    strain = strain_of(warp.slope(seen.x, seen.y), std::sqrt(area / size[0] / size[1]));
    by_keypoints = cells.agreement(place, candidate.photo, warp.with_unit_depth(seen));
  }
  // The network has no opinion of a place that the keypoints find far off, turned or mirrored. Then
  // only the probes can show that the cells' pose is the better one.
  Measurements& out = candidate.measurements;
  const bool upheld = strain > 1 && !std::isnan(out[probes_evidence]) &&
                      !(own->measurements[cell_probes] > out[probes_evidence]);
  const bool better = !upheld && candidate.evidence < std::min(kFirmEvidence, own->fit.evidence) &&
                      by_keypoints.total < by_cells.total / 2;
  out[cell_strain] = std::min(strain, 1.0f);
  if (!better && strain > 1) return true;

  if (candidate.inliers.count == 0)
    out[evidence] = out[plain_evidence] = out[measured::inliers] = 0;
  std::copy(&own->measurements[measured::cells], &own->measurements[cell_on_pose],
            &out[measured::cells]);
  cells.measure_lead(*own, out);
  out[cell_agree] = by_cells.mean, out[cell_agree_all] = by_cells.total;
  out[cell_miss] = own->kept.empty() ? 1 : by_cells.missed;
  if (by_keypoints.in_view > 0)
    out[cell_on_pose] = by_keypoints.mean, out[cell_miss_on_pose] = by_keypoints.missed;
  if (better) take_pose(*own, candidate);
  return true;
}

void Verifier::take_pose(const CellFit& own, Candidate& candidate) {
  const Pass& pass = *cells.pass();
  const Matches& m = own.matches;
  const size_t first = inliers.size();
  for (const int i : own.kept) {
    inliers.push_back(pass.to_frame.apply(m.to_x[i], m.to_y[i]));
    origins.push_back(Pose::of({m.from_x[i], m.from_y[i], kCellSigma, 0}));
  }
  claims_.resize(inliers.size());
  candidate.printed |= own.printed;
  outline(pass, own.fit, first, candidate);
}

}  // namespace placeprint
