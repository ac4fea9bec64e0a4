#include "map/streaks.h"

#include <algorithm>

namespace placeprint {
namespace {

// Along a path. Overlap will not do, since all the keyframes of a straight corridor overlap.
constexpr int kSteps = 3;
constexpr float kChance = -2;  // the log-odds that some keyframe reaches in most new views
// What is left of a streak's strength after a further keyframe of its own, and of another's.
constexpr float kKeptGoingOn = 0.93f, kKeptInterrupted = 0.5f;
constexpr size_t kMostPassed = 32, kMostStreaks = 4;

}  // namespace

bool Streaks::reaches(const Streak& streak, int place) const {
  const std::vector<int32_t> near = links_.around(streak.end, kSteps);
  return std::count(near.begin(), near.end(), place) > 0;
}

float Streaks::strength_at(int place) const {
  for (const Streak& streak : all_)
    if (reaches(streak, place)) return streak.strength;
  return 0;
}

void Streaks::extend(int place, float log_odds) {
  auto own = std::find_if(all_.begin(), all_.end(),
                          [&](const Streak& streak) { return reaches(streak, place); });
  if (own == all_.end()) own = all_.emplace(own);
  std::vector<Passed>& passed = own->passed;
  auto here = std::find_if(passed.begin(), passed.end(),
                           [&](const Passed& one) { return one.place == place; });
  if (here == passed.end()) {
    if (passed.size() == kMostPassed) passed.erase(passed.begin());
    here = passed.insert(passed.end(), {place, 0});
    for (Streak& streak : all_)
      streak.strength *= &streak == &*own ? kKeptGoingOn : kKeptInterrupted;
  }
  const float more = std::max(log_odds - kChance - here->gain, 0.0f);
  here->gain += more, own->strength += more, own->end = place;
  // The newest must stay, if it is ever to grow.
  if (all_.size() > kMostStreaks) all_.erase(all_.end() - 2);
  std::stable_sort(all_.begin(), all_.end(),
                   [](const Streak& a, const Streak& b) { return a.strength > b.strength; });
}

}  // namespace placeprint
