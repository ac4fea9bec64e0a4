// Verifying places against a look, and keeping one frame's verdicts.
#pragma once

#include "engine/guards.h"

namespace placeprint {

// Its methods return false when they were stopped.
class Judge {
 public:
  Judge(const Model& model, const Kernels& kernels) : model_(model), kernels_(kernels) {}

  void clear(pp_point frame_size);
  // Judges the places that the look's shortlist leads to, and `leader` too unless it is negative.
  bool verify(const Rung& rung, const Step& step, Look& look, int leader, const Stop& stop);
  // Matches and probes one place. The look's queries have their rivals.
  bool judge(const Rung& rung, Look& look, int place, const Stop& stop);
  // Whether the last `verify` judged it.
  bool was_finalist(int place) const {
    return std::find(finalists_.begin(), finalists_.end(), place) != finalists_.end();
  }

  std::vector<Verdict> verdicts;
  std::vector<pp_point> inliers;
  std::vector<Pose> origins;  // each inlier's stored keypoint
  std::vector<Probe> probes;

 private:
  bool weigh(const Rung& rung, Look& look, const Fit& fit, const Guards& guards, Verdict& verdict,
             const Stop& stop);
  void record(const Verdict& verdict);

  const Model& model_;
  const Kernels& kernels_;
  pp_point frame_size_{1, 1};
  Prober prober_;
  std::vector<std::pair<float, int>> screened_;
  std::vector<int32_t> finalists_;
};

}  // namespace placeprint
