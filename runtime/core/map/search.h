// Seeking a frame among a map's keyframes: a session on them, and the choice among what it finds.
#pragma once

#include "follow/evidence.h"
#include "map/confidence.h"
#include "map/streaks.h"
#include "map/trail.h"
#include "session/session.h"

namespace placeprint {

// A keyframe that a frame may show, or none.
struct Found {
  const Candidate* candidate = nullptr;
  double probability = 0;

  explicit operator bool() const { return candidate != nullptr; }
  float evidence() const { return candidate != nullptr ? candidate->evidence : 0; }
  Found from(double least) const { return probability >= least ? *this : Found{}; }
};

class Search {
 public:
  Search(std::shared_ptr<Keyframes> keyframes, const pp_hooks& hooks, const Kernels& kernels);

  enum class Depth {
    kFirstRung,  // which finds all that a keyframe is made of
    kLadder,
    kWalk  // the ladder, for a frame that follows those that were weighed
  };
  // Looks for the frame among the keyframes under the number `before` that are not on the trail,
  // and among the named ones.
  void look(Request request, Depth depth, const Trail& trail, int before = INT32_MAX);
  // Of that frame: whether the budget cut nothing, and whether it left any keypoints.
  bool whole() const { return !cut_; }
  bool described() const { return session_.level_pass().progress.described > 0; }
  // The likeliest of the keyframes that can close a loop.
  Found leader(double least) const;
  // Weighs the frame with those before it. Returns the loop that they have earned, if any.
  Found weigh(double least, Moment now);
  // The named keyframe that the frame shows, or null.
  const Naming* name(double least, const Found& loop) const;

  // Forgets the frames so far.
  void start_walk();

  const std::shared_ptr<Keyframes> keyframes;
  const Session& session() const { return session_; }
  // Of each of its candidates.
  const std::vector<LoopTerms>& terms() const { return terms_; }
  OfflineMatcher matcher;  // holds the frame's keypoints
  Route route;

 private:
  double probability_of(const Candidate& candidate) const;

  std::vector<Rung> ladder_;
  Session session_;
  std::vector<LoopTerms> terms_;
  Streaks streaks_;
  Evidence evidence_;
  Thumbnail weighed_;
  int led_ = -1;  // the place that last led
  std::vector<int32_t> sought_;
  std::vector<uint8_t> closes_;  // for each place: whether it can close a loop
  bool cut_ = false, on_a_walk_ = false;
};

}  // namespace placeprint
