// Verifying places against a pass: fitting a pose to each, and measuring how well it holds.
#pragma once

#include "verify/candidate.h"
#include "verify/cell_matcher.h"
#include "verify/edges.h"
#include "verify/pass.h"
#include "verify/probes.h"

namespace placeprint {

// Almost any frame gathers this much evidence, so below it probes and edges are not worth their
// time. The scorer is fitted with them missing there.
constexpr float kWorthInspecting = 2.5f;

// Its methods return false when they were stopped.
class Verifier {
 public:
  Verifier(const Model& model, const Kernels& kernels)
      : cells(model, kernels), model_(model), kernels_(kernels) {}

  void clear(pp_point frame_size);
  // Checks the places that the pass's shortlist leads to, and `leader` too unless it is negative.
  bool verify(const Rung& rung, const Step& step, Pass& pass, int leader, const Stop& stop);
  // Matches and measures these places. The pass's queries have their rivals.
  bool check(const Rung& rung, Pass& pass, Span<int32_t> places, const Stop& stop);
  // Checks the places that the cells lead to, once `cells` has described a pass.
  bool propose(const Rung& rung, const Step& step, const PlaceSet& among, const Stop& stop);
  // Whether the last `verify` checked it.
  bool was_finalist(int place) const {
    return std::find(finalists_.begin(), finalists_.end(), place) != finalists_.end();
  }

  CellMatcher cells;
  // One for each place that has been checked, from the pass that gathered most evidence.
  std::vector<Candidate> candidates;
  std::vector<pp_point> inliers;
  std::vector<Pose> origins;  // each inlier's stored keypoint

 private:
  bool check_one(const Rung& rung, Pass& pass, int place, const Stop& stop);
  bool inspect_cells(const Rung& rung, CellFit& own, const Stop& stop);
  bool corroborate(Candidate& candidate, const Stop& stop);
  void take_pose(const CellFit& own, Candidate& candidate);
  void measure_exclusive(const Pass& pass);
  void locate(const Pass& pass, const Fit& fit, Candidate& candidate);
  void outline(const Pass& pass, const Fit& fit, size_t first_inlier, Candidate& candidate);
  bool inspect(const Rung& rung, Pass& pass, const Fit& fit, Candidate& candidate,
               const Stop& stop);

  const Model& model_;
  const Kernels& kernels_;
  pp_point frame_size_{1, 1};
  Prober prober_;
  EdgeComparer edges_;
  std::vector<std::pair<float, int>> screened_;
  std::vector<int32_t> finalists_;
  struct Claim {
    int query;
    float weight;
  };
  std::vector<Claim> claims_;  // of each inlier
  std::vector<size_t> fresh_;  // the candidates that the pass in hand has given
};

}  // namespace placeprint
