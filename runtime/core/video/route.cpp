#include "video/route.h"

#include <algorithm>
#include <cstdlib>

#include "tables.h"

namespace placeprint {
namespace {

constexpr float kCertain = 6;  // the most lead there can be, so that leaving shows soon
constexpr float kLost = -3;    // a stop with less is forgotten
constexpr float kNamed = 2;    // the lead that names a stop
constexpr float kOnward = 1.5f,
                kBack = 4.5f;  // the cost of going on to the next stop, and of turning round
// The strength that says nothing, a probability of 0.03: the scorer expects most candidates to be
// wrong, and on a route the few near stops are not.
constexpr float kChance = 0.06f;
constexpr float kMostAgainst = -0.7f;  // between two stops, a frame shows neither
constexpr double kFrameSeconds = 0.5;  // frames closer than this share one say
// A look-alike may score a little over chance for ever. So a place must be named outright now and
// then.
constexpr double kUnnamedSeconds = 20;

// The logarithm of how much a frame raises a place's odds.
float say_of(int place, Span<Clue> clues) {
  constexpr float kPerStep = static_cast<float>(2 * kLn2 / 64);
  for (const Clue& clue : clues)
    if (clue.place == place)
      return std::clamp(kPerStep * static_cast<float>(log_steps(clue.strength / kChance)),
                        kMostAgainst, kCertain);
  return kMostAgainst;
}

}  // namespace

void Route::expect_around(int stop) {
  expected_.clear();
  for (const int near : {stop, stop + 1, stop - 1})
    if (near >= 0 && near < static_cast<int>(stops_.size)) expected_.push_back(stops_[near]);
}

bool Route::out_of_reach(int place) const {
  const int32_t* found = std::find(stops_.begin(), stops_.end(), place);
  return found != stops_.end() && !reached_.empty() && reached_[0].lead >= kNamed &&
         std::abs(found - stops_.begin() - reached_[0].stop) > 2;
}

void Route::arrive(int place) {
  const int32_t* found = std::find(stops_.begin(), stops_.end(), place);
  if (found == stops_.end()) return;
  const int stop = static_cast<int>(found - stops_.begin());
  const int heading = reached_.empty()      ? 0
                      : stop == named_.stop ? named_.heading
                      : stop > named_.stop  ? 1
                                            : -1;
  reached_.assign(1, named_ = {stop, heading, kCertain});
  unnamed_ = 0;
  expect_around(stop);
}

int Route::advance(Span<Clue> clues, double gap) {
  const float share = static_cast<float>(std::min(gap / kFrameSeconds, 1.0));
  const float idle =
      static_cast<float>(std::max(gap - 2, 0.0) / 2);  // unwatched, it may go anywhere
  next_.clear();
  for (const Reached& from : reached_)
    for (const int step : {0, 1, -1}) {
      const float cost = step == 0 ? 0 : step == -from.heading ? kBack : kOnward;
      const Reached to{from.stop + step, step != 0 ? step : from.heading, from.lead - idle - cost};
      if (to.stop < 0 || to.stop >= static_cast<int>(stops_.size)) continue;
      const auto own = std::find_if(next_.begin(), next_.end(),
                                    [&](const Reached& r) { return r.stop == to.stop; });
      if (own == next_.end())
        next_.push_back(to);
      else if (to.lead > own->lead)
        *own = to;
    }
  reached_.clear();
  for (Reached to : next_)
    if ((to.lead += share * say_of(stops_[to.stop], clues)) > kLost) reached_.push_back(to);
  if (reached_.empty() || (unnamed_ += gap) > kUnnamedSeconds) return clear(), -1;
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
