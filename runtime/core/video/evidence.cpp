#include "video/evidence.h"

#include <algorithm>

namespace placeprint {
namespace {

constexpr float kKept = 0.8f;        // of the sums, from frame to frame
constexpr float kMemorySeconds = 2;  // after a gap as long as this, nothing is
constexpr float kLeastFrames = 2;
constexpr float kLeastMean = 0.67f;  // a probability of 0.8
constexpr float kRival = 0.6f;       // the most that another place has of its strength

}  // namespace

int Evidence::add(Span<Clue> clues, double gap) {
  const float kept = std::clamp(1 - static_cast<float>(gap) / kMemorySeconds, 0.0f, kKept);
  frames_ = kept * frames_ + 1;
  for (Clue& sum : sums_) sum.strength *= kept;
  sums_.erase(std::remove_if(sums_.begin(), sums_.end(),
                             [](const Clue& sum) { return sum.strength < 0.05f; }),
              sums_.end());
  const Clue* best = nullptr;
  for (const Clue& clue : clues) {
    auto sum = std::find_if(sums_.begin(), sums_.end(),
                            [&](const Clue& s) { return s.place == clue.place; });
    if (sum == sums_.end()) sum = sums_.insert(sum, {clue.place, 0});
    // One strong frame must not speak for those after it.
    sum->strength += std::min(clue.strength, 1.0f);
    if (best == nullptr || clue.strength > best->strength) best = &clue;
  }
  if (best == nullptr || frames_ < kLeastFrames || best->strength < 0.4f) return -1;
  Clue own{};
  float rival = 0;
  for (const Clue& sum : sums_)
    if (sum.place == best->place)
      own = sum;
    else
      rival = std::max(rival, sum.strength);
  const bool borne_out = own.strength >= kLeastMean * frames_;
  return borne_out && rival <= kRival * own.strength ? own.place : -1;
}

}  // namespace placeprint
