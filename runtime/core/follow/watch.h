// One camera's frames in turn: track what is in view, and recognize again only as needed.
#pragma once

#include <deque>

#include "follow/evidence.h"
#include "follow/overlay.h"
#include "follow/pace.h"
#include "follow/track.h"
#include "session/session.h"

namespace placeprint {

class Watch {
 public:
  explicit Watch(Session& session);

  void start(double hold_seconds);
  const pp_sighting& see(Request request, double seconds);
  const pp_sighting& take(const pp_result& result, double seconds);

  double least_of_results;  // the confidence from which `take` names a place

 private:
  void forget();
  void begin(double seconds);
  bool follow(const Request& request);
  void search(Request request);
  void recognize(Request request);
  void weigh(float sameness, double least);
  bool survives(const Track& track) const;
  bool tracks(int place) const;
  Track& track_for(int place);
  void report(const Request& request);
  void withhold();
  const pp_sighting& tell(const pp_result& result, int seen, bool tracked);

  Session& session_;
  const Model& model_;
  Timer timer_;
  Narrowing narrowing_;
  Route route_;
  Overlay overlay_;
  Evidence evidence_;
  Pace pace_;
  Thumbnail searched_;  // of the last frame that was searched
  MatchWriter writer_;
  std::deque<Track> tracks_;  // those without a place are spare
  Moment now_{-INFINITY, 0};
  int32_t searched_reason_ = PP_UNKNOWN;
  int shown_ = -1;
  double hold_ = 2, shown_seen_ = 0, recognized_ = 0;
  int width_ = 0, height_ = 0, tracked_frames_ = 0, leader_ = -1;

  // The frame in hand.
  std::vector<Clue> clues_;
  std::vector<Placement> placements_;
  std::vector<pp_candidate> candidates_;
  pp_result result_{};
  pp_sighting sighting_{sizeof sighting_, -1, 0, 0, 0, nullptr};
};

}  // namespace placeprint
