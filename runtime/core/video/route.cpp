#include "video/route.h"

#include <algorithm>

namespace placeprint {
namespace {

constexpr float kCertain = 6;  // the most lead there can be, so that leaving shows soon
constexpr float kStep = 1.5f;  // the cost of going on to a neighbouring stop
constexpr float kLost = -3;    // a stop with less is forgotten
constexpr float kNamed = 2;    // the lead that names a stop
constexpr float kChance = 0.4f,
                kSlope = 8;            // the strength that says nothing, and the worth of more
constexpr float kMostAgainst = -1;     // between two stops, a frame shows neither
constexpr double kFrameSeconds = 0.5;  // frames closer than this share one say

float say_of(int place, Span<Clue> clues) {
  for (const Clue& clue : clues)
    if (clue.place == place)
      return std::max(kMostAgainst, kSlope * (std::min(clue.strength, 1.5f) - kChance));
  return kMostAgainst;
}

}  // namespace

void Route::expect_around(int stop) {
  expected_.clear();
  for (const int near : {stop, stop + 1, stop - 1})
    if (near >= 0 && near < static_cast<int>(stops_.size)) expected_.push_back(stops_[near]);
}

void Route::arrive(int place) {
  if (!reached_.empty() && stops_[reached_[0].stop] == place) {
    reached_ = {{reached_[0].stop, kCertain}};
    return;
  }
  const int32_t* stop = std::find(stops_.begin(), stops_.end(), place);
  if (stop == stops_.end()) return;
  reached_ = {{static_cast<int>(stop - stops_.begin()), kCertain}};
  expect_around(reached_[0].stop);
}

int Route::advance(Span<Clue> clues, double gap) {
  const float share = static_cast<float>(std::min(gap / kFrameSeconds, 1.0));
  const float idle =
      static_cast<float>(std::max(gap - 2, 0.0) / 2);  // unwatched, it may go anywhere
  next_.clear();
  for (const Reached& from : reached_)
    for (const int step : {0, 1, -1}) {
      const Reached to{from.stop + step, from.lead - idle - (step != 0 ? kStep : 0)};
      if (to.stop < 0 || to.stop >= static_cast<int>(stops_.size)) continue;
      const auto own = std::find_if(next_.begin(), next_.end(),
                                    [&](const Reached& r) { return r.stop == to.stop; });
      if (own == next_.end())
        next_.push_back(to);
      else
        own->lead = std::max(own->lead, to.lead);
    }
  reached_.clear();
  for (const Reached& to : next_)
    if (const float lead = to.lead + share * say_of(stops_[to.stop], clues); lead > kLost)
      reached_.push_back({to.stop, lead});
  if (reached_.empty()) return clear(), -1;
  std::sort(reached_.begin(), reached_.end(), [](const Reached& a, const Reached& b) {
    return a.lead != b.lead ? a.lead > b.lead : a.stop < b.stop;
  });
  const float excess = std::max(reached_[0].lead - kCertain, 0.0f);
  for (Reached& one : reached_) one.lead -= excess;
  expect_around(reached_[0].stop);
  const int place = stops_[reached_[0].stop];
  return reached_[0].lead >= kNamed && say_of(place, clues) > 0 ? place : -1;
}

}  // namespace placeprint
