// One frame's way from pixels to a result, a rung at a time and within its budget.
#pragma once

#include "engine/agreement.h"
#include "engine/decision.h"
#include "engine/plan.h"
#include "engine/shortlist.h"

namespace placeprint {

struct Request {
  Frame frame;
  int full_width, full_height;
  double budget_ms, min_confidence;
  const int32_t* only = nullptr;
  int only_count = 0;
};

class Session {
 public:
  Session(const Model& model, const pp_hooks& hooks, const Kernels& kernels);
  Session(const Session&) = delete;

  const pp_result& recognize(const Request& request);

  const Model& model() const { return model_; }
  bool vote_failed() const { return shortlister_.vote_failed; }
  // Of the last frame, best first.
  const std::vector<Verdict>& verdicts() const { return verdicts_; }
  const Cues& cues() const { return level_.cues; }

 private:
  // A part of the frame as a picture, and what has been made of it under one aspect.
  struct Look {
    Workspace work;
    Progress progress;
    float zoom_x = 1, shift_x = 0, zoom_y = 1, shift_y = 0;  // from the picture to the frame
    Cues cues;
    Shortlist shortlist;

    pp_point in_frame(pp_point at) const {
      return {at.x * zoom_x + shift_x, at.y * zoom_y + shift_y};
    }
  };

  // The part of the frame that a rung looks at.
  struct Crop {
    Frame frame;
    int left, top;
  };

  Crop crop_for(const Rung& rung) const;
  pp_reason climb();
  // These return false when the deadline came first.
  bool take(const Rung& rung, const Step& step, const Crop& crop, Look& look);
  bool see(const Rung& rung, const Step& step, const Crop& crop, Look& look);
  bool shortlist(Look& look, int keypoints, bool vote, size_t length);
  bool choose_aspect(const Rung& rung, const Step& step, Look& look, bool& found);
  bool verify(const Rung& rung, const Step& step, Look& look);
  bool judge(const Rung& rung, Look& look, int place);
  bool settled(const Rung& rung);
  void record(const Verdict& verdict);
  void report(pp_reason reason);
  void warm_up();

  const Model& model_;
  const pp_hooks hooks_;
  const Kernels& kernels_;
  const size_t listed_;
  Timer timer_;
  Shortlister shortlister_;
  Prober prober_;
  Look level_, other_;  // the whole frame held level; and turned, mirrored or in part

  // The frame in hand.
  Request request_{};
  std::vector<uint8_t> allowed_;
  std::vector<Verdict> verdicts_, screened_;
  std::vector<int32_t> finalists_;
  std::vector<pp_point> inliers_;
  std::vector<Probe> probes_;
  std::vector<pp_candidate> candidates_;
  Shortlist shortlist_;
  Decision decision_;
  pp_result result_{};
  bool thorough_ = false;  // a long shortlist has been screened
  bool sure_ = false;      // the probes vouch for the best place, so it stands without one
};

}  // namespace placeprint
