// One frame's way from pixels to a result, a rung at a time and within its budget.
#pragma once

#include "decide/decision.h"
#include "decide/narrowing.h"
#include "locate/match_writer.h"
#include "locate/refiner.h"
#include "verify/verifier.h"

namespace placeprint {

struct Request {
  Frame frame;
  int full_width, full_height;
  double budget_ms, min_confidence;
  Scope scope{};
  Camera camera{};
  bool precise = false;
  Span<int32_t> expected{};   // are checked too, if no place is named
  double least_to_climb = 0;  // the probability that some place needs for a second rung

  Crop whole() const {
    return {frame, Warp::resizing(frame.width, frame.height, full_width, full_height)};
  }
};

class Session {
 public:
  Session(const Model& model, const pp_hooks& hooks, const Kernels& kernels);
  Session(const Session&) = delete;

  const pp_result& recognize(const Request& request);

  const Model& model() const { return model_; }
  const pp_hooks& hooks() const { return hooks_; }
  const Kernels& kernels() const { return kernels_; }
  const Costs& costs() const { return timer_.costs; }
  bool vote_failed() const { return shortlister_.vote_failed; }
  // Of the last frame.
  const std::vector<Candidate>& candidates() const { return verifier_.candidates; }
  const Verifier& verifier() const { return verifier_; }
  const std::vector<Placement>& placements() const { return placements_; }
  std::vector<int32_t> taken_for() const {
    return placeprint::taken_for(model_, verifier_.candidates, decision_.reason);
  }
  const Decision& decision() const { return decision_; }
  const Pass& level_pass() const { return level_; }

 private:
  // Where a rung looks.
  struct Target {
    Pass& pass;
    Crop crop;
    std::optional<Guide> guide{};
    int place = -1;  // that the guide is for
  };

  pp_reason climb();
  const Candidate* strongest_candidate() const;
  std::optional<Target> aim(const Rung& rung);
  bool settled(const Rung& rung);
  void report(pp_reason reason);
  void check_expected();
  void point();
  void warm_up();
  // These return false when the deadline came first.
  bool take(const Rung& rung, const Step& step, const Target& target);
  bool see(const Rung& rung, const Step& step, const Target& target);
  bool describe(Pass& pass, int keypoints);
  bool shortlist(Pass& pass, bool vote, size_t length);
  bool consult_network(const Rung& rung, const Step& step);
  bool check_kept(const Rung& rung, Pass& pass);
  bool choose_aspect(const Rung& rung, const Step& step, Pass& pass, bool& found);

  const Model& model_;
  const pp_hooks hooks_;
  const Kernels& kernels_;
  const size_t listed_;
  Timer timer_;
  Shortlister shortlister_;
  Verifier verifier_;
  Pass level_, other_;  // the whole frame held level; and turned, mirrored or in part
  Workspace unwarped_;  // what a guided pass's picture is drawn from
  Refiner refiner_{model_, kernels_};
  MatchWriter writer_{model_};

  // The frame in hand.
  Request request_{};
  Narrowing narrowing_;
  Shortlist shortlist_, kept_;
  Decision decision_;
  bool thorough_ = false;  // a long shortlist has been screened
  std::vector<pp_candidate> reported_;
  std::vector<Placement> placements_;
  pp_result result_{};
};

}  // namespace placeprint
