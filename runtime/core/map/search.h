// Seeking a frame among a map's keyframes: a session on them, and what it finds put as a loop.
#pragma once

#include "follow/evidence.h"
#include "map/trail.h"
#include "session/session.h"

namespace placeprint {

class Search {
 public:
  Search(std::shared_ptr<Keyframes> keyframes, const pp_hooks& hooks, const Kernels& kernels);

  enum class Depth {
    kFirstRung,  // which finds all that a keyframe is made of
    kLadder
  };
  // Looks for the frame among the keyframes under the number `before` that are not on the trail,
  // and among the named ones.
  void look(Request request, Depth depth, const Trail& trail, int before = INT32_MAX);
  // Of that frame. Whether the budget left its first rung whole, and whether it left any keypoints.
  bool whole() const;
  bool described() const { return session_.level_pass().progress.described > 0; }
  // The likeliest of the keyframes that can close a loop, or null.
  const Candidate* leader(double least, bool on_a_walk) const;
  // The named keyframe that the frame shows, or null.
  const Naming* name(double least, const Candidate* loop) const;
  // Weighs the frame with those before it. Returns the loop that they have earned, if any.
  const Candidate* weigh(double least, Moment now, double& confidence);
  // Lasts until the next call.
  const pp_loop& loop_to(const Candidate& keyframe, double confidence);

  // Forgets the frames so far.
  void start_walk();

  const std::shared_ptr<Keyframes> keyframes;
  const Session& session() const { return session_; }
  OfflineMatcher matcher;  // holds the frame's keypoints
  Route route;
  float sameness = 0;  // of the last two frames that were weighed

 private:
  std::vector<Rung> ladder_;
  Session session_;
  Evidence evidence_;
  Thumbnail weighed_;
  int led_ = -1;  // the place that last led
  std::vector<int32_t> sought_;
  std::vector<uint8_t> closes_;  // for each place: whether it can close a loop
  bool cut_ = false, named_ = false;
  std::vector<pp_point> points_;
  pp_loop loop_{};
};

}  // namespace placeprint
