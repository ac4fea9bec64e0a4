// One camera's frames in turn: track what is in view, and recognize again only as needed.
#pragma once

#include <deque>

#include "engine/session.h"
#include "video/steadier.h"
#include "video/track.h"

namespace placeprint {

class Watch {
 public:
  explicit Watch(Session& session);

  void start(double hold_seconds);
  const pp_sighting& see(Request request, double seconds);
  const pp_sighting& take(const pp_result& result, double seconds);

 private:
  void begin(double seconds);
  bool follow(const Request& request);
  void recognize(Request request);
  bool survives(const Track& track) const;
  Track& track_for(int place);
  void report(const Request& request);
  const pp_sighting& tell(const pp_result& result, bool tracked);

  Session& session_;
  const Model& model_;
  Timer timer_;
  Narrowing narrowing_;
  Steadier steadier_;
  Pointer pointer_;
  std::deque<Track> tracks_;  // those without a place are spare
  double seconds_ = -INFINITY, recognized_ = 0;
  int width_ = 0, height_ = 0, tracked_frames_ = 0, leader_ = -1;

  // The frame in hand.
  std::vector<Clue> clues_;
  std::vector<Located> located_;
  std::vector<pp_candidate> candidates_;
  pp_result result_{};
  pp_sighting sighting_{sizeof sighting_, -1, 0, 0, 0, nullptr};
};

}  // namespace placeprint
