#include "verify/verifier.h"

#include <algorithm>

#include "verify/fit_measurements.h"

namespace placeprint {
void Verifier::clear(pp_point frame_size) {
  frame_size_ = frame_size;
  cells.clear();
  candidates.clear();
  inliers.clear();
  origins.clear();
  claims_.clear();
  fresh_.clear();
}

// A long list is screened first, with the strongest keypoints and a narrow search. Its head, the
// leader and those that did best are then checked in full.
bool Verifier::verify(const Rung& rung, const Step& step, Pass& pass, int leader,
                      const Stop& stop) {
  const std::vector<int32_t>& listed = pass.shortlist.places;
  if (!find_rivals(kernels_, pass.work, model_.background, step.keypoints, rung.margin, stop))
    return false;
  screened_.clear();
  for (size_t i = 1; i < std::min<size_t>(step.screened, listed.size()); ++i) {
    Fit fit;
    if (listed[i] == leader) continue;
    if (!match_place(kernels_, pass.work, model_.library[listed[i]], rung.trial_keypoints,
                     model_.settings.screening_margin, fit, stop))
      return false;
    pass.nearest.add(pass.work, listed[i], model_.links);
    screened_.emplace_back(-fit.evidence, listed[i]);
  }
  std::sort(screened_.begin(), screened_.end());

  finalists_.clear();
  const auto enter = [&](int place) {
    // Keyframes that overlap leave room for two rivals.
    const auto alike = std::count_if(finalists_.begin(), finalists_.end(), [&](int other) {
      return model_.links.same_scene(place, other);
    });
    if (finalists_.size() < static_cast<size_t>(step.places) &&
        alike < std::max(step.places - 2, 2) &&
        std::find(finalists_.begin(), finalists_.end(), place) == finalists_.end())
      finalists_.push_back(place);
  };
  if (leader >= 0) enter(leader);
  if (!listed.empty()) enter(listed[0]);
  if (&pass == cells.pass())
    for (const CellFit* proposed : cells.leading(1)) enter(proposed->place);
  for (const auto& [_, place] : screened_) enter(place);
  for (size_t i = 0; i < listed.size() && finalists_.size() < static_cast<size_t>(step.places); ++i)
    enter(listed[i]);
  return check(rung, pass, span_of(finalists_), stop);
}

bool Verifier::check(const Rung& rung, Pass& pass, Span<int32_t> places, const Stop& stop) {
  const bool finished = std::all_of(places.begin(), places.end(),
                                    [&](int place) { return check_one(rung, pass, place, stop); });
  measure_exclusive(pass);
  return finished && (cells.pass() == nullptr ||
                      std::all_of(candidates.begin(), candidates.end(),
                                  [&](Candidate& one) { return corroborate(one, stop); }));
}

// The evidence that no other place matches as well. It needs all the places to have been matched.
void Verifier::measure_exclusive(const Pass& pass) {
  for (const size_t number : fresh_) {
    Candidate& own = candidates[number];
    if (candidates.size() < 2 || own.inliers.count == 0) continue;
    float all = 1e-6f, exclusive = 0;
    for (size_t n = own.inliers.first; n < own.inliers.first + own.inliers.count; ++n) {
      const auto [query, weight] = claims_[n];
      all += weight, exclusive += weight * pass.nearest.exclusive_share(pass.work, query, own.place,
                                                                        model_.links);
    }
    own.measurements[measured::rival_exclusive_share] = exclusive / all;
    own.measurements[measured::rival_exclusive] =
        own.measurements[measured::evidence] * exclusive / all;
  }
  fresh_.clear();
}

bool Verifier::check_one(const Rung& rung, Pass& pass, int place, const Stop& stop) {
  Fit fit;
  if (!match_place(kernels_, pass.work, model_.library[place], kMaxQueries, rung.margin, fit, stop,
                   pass.search_of(place, rung.margin)))
    return false;
  pass.nearest.add(pass.work, place, model_.links);
  const auto known = std::find_if(candidates.begin(), candidates.end(),
                                  [&](const Candidate& c) { return c.place == place; });
  if (known != candidates.end() && known->evidence > fit.evidence) return true;

  Candidate candidate{place, fit.photo, fit.evidence};
  if (!pass.work.kept.empty()) {
    locate(pass, fit, candidate);
    measure_fit(model_, pass, fit, frame_size_, candidate);
    candidate.measurements[measured::further_look] =
        rung.guided || rung.zoom > 1 || !rung.aspects.empty();
    if (fit.evidence > kWorthInspecting && !inspect(rung, pass, fit, candidate, stop)) return false;
  }
  fresh_.push_back(known - candidates.begin());
  if (known != candidates.end())
    *known = candidate;
  else
    candidates.push_back(candidate);
  return true;
}

void Verifier::locate(const Pass& pass, const Fit& fit, Candidate& candidate) {
  const Workspace& work = pass.work;
  const Stored stored = model_.library[candidate.place];
  const size_t first = inliers.size();
  for (const int i : work.kept) {
    inliers.push_back(pass.to_frame.apply(work.matches.to_x[i], work.matches.to_y[i]));
    origins.push_back({stored.poses[work.matches.keypoint[i]]});
    claims_.push_back({work.matches.query[i], work.matches.weight[i]});
  }
  outline(pass, fit, first, candidate);
}

// Its inliers are the last that were listed, from `first`.
void Verifier::outline(const Pass& pass, const Fit& fit, size_t first, Candidate& candidate) {
  candidate.photo = fit.photo;
  candidate.warp = pass.to_frame * fit.warp;
  outline_of(model_.library[candidate.place], fit, candidate.outline);
  for (pp_point& corner : candidate.outline) corner = pass.to_frame.apply(corner.x, corner.y);
  candidate.inliers = {first, inliers.size() - first};
  spread_of({&inliers[first], candidate.inliers.count}, candidate.centre, candidate.spread);
  candidate.mirrored = pass.work.aspect.mirrored != pass.to_frame.mirrors();
}

// Measures what the pose predicts away from its inliers.
bool Verifier::inspect(const Rung& rung, Pass& pass, const Fit& fit, Candidate& candidate,
                       const Stop& stop) {
  const Stored stored = model_.library[candidate.place];
  Measurements& measurements = candidate.measurements;
  if (!prober_.probe(kernels_, pass.work, model_.projection, stored, fit, rung.probes, stop))
    return false;
  prober_.measure(stored, measurements);
  candidate.printed = prober_.sees_print();
  const Warp tight = tightened(pass.work, fit, measurements[measured::residual]);
  const pp_point seen = candidate.warp.inverse().apply(candidate.centre.x, candidate.centre.y);
  const float zoom = fit.warp.slope(seen.x, seen.y).zoom();
  if (!edges_.compare(kernels_, pass.work, stored, fit.photo, tight, zoom, measurements, stop))
    return false;
  measure_coherence(pass.work, fit, measurements);

  // A row of like windows fits in many ways.
  Fit second;
  if (!fit_outliers(kernels_, pass.work, stored, second, stop)) return false;
  measurements[measured::over_second_pose] = fit.evidence / (1 + second.evidence);
  // Views overlap, and each query goes to one of them, so what another gathers counts too.
  if (second.photo == fit.photo) {
    second = {};
    if (stored.photo_count > 1 &&
        !fit_other_photos(kernels_, pass.work, stored, fit.photo, second, stop))
      return false;
  }
  measurements[measured::second_view] = second.evidence;
  return true;
}

}  // namespace placeprint
