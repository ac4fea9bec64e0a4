#include "follow/evidence.h"

#include <algorithm>
#include <utility>

#include "base/tables.h"
#include "format/settings.h"

namespace placeprint {
namespace {

// The first frame after a start or a cut is one try and not the best of many, so it is clear from
// this probability on.
constexpr double kClearAtFirstSight = 0.95;
// Over this time, what the mean must reach falls from a clear frame's level to a still's. It holds
// several frames of a camera, and a visitor hardly notices it.
constexpr double kEarningSeconds = 0.25;
// A contradicted name is shown for so long, which lets it be earned again without a flicker.
constexpr double kDoubtedSeconds = kEarningSeconds + 0.05;
// After so many seconds a frame weighs 1/e in the mean: if the view is the same, and if it is not.
constexpr double kLongMemory = 1.5, kShortMemory = 0.15;
// In log-odds below the naming level. A mean under kHopeless is discarded, and one frame counts as
// no worse than kWorstFrame, since a blurred frame proves little.
constexpr float kHopeless = 2.2f, kWorstFrame = 4.2f;
// A frame's log-odds vary by about this much in one view, so a smaller dip alone contradicts
// nothing.
constexpr float kUsualDip = 0.8f;
// A frame that does not name a place contradicts it if it matches the place well all the same: with
// so many inliers, or with this share of the evidence that last earned the name.
constexpr size_t kManyInliers = 40;
constexpr float kSameEvidence = 0.7f;

float log_odds(double probability) {
  const double p = std::clamp(probability, 1e-9, 1 - 1e-9);
  return static_cast<float>(log_steps(static_cast<float>(p / (1 - p))) * kLn2 / 64);
}

// A camera that has moved on may just see the place less well, so then it takes more.
bool contradicts(const Clue& clue, double level, float earning_evidence, float sameness) {
  const bool many = clue.inliers >= kManyInliers;
  if (!clue.followed && sameness < 0.5f) return many && clue.probability < std::min(level, 0.5);
  return clue.probability < level && (many || clue.evidence >= kSameEvidence * earning_evidence);
}

}  // namespace

void Evidence::weigh(Span<Clue> clues, float sameness, double least, const Route& route,
                     Moment now) {
  const double memory = kShortMemory + sameness * (kLongMemory - kShortMemory);
  const float kept =
      static_cast<float>(exponential(-std::clamp((now.seconds - weighed_) / memory, 0.0, 20.0)));
  weighed_ = now.seconds;
  for (const Clue& clue : clues)
    if (find(clue.place) == nullptr) beliefs_.push_back({clue.place});

  const bool first_sight = !std::exchange(moving_, sameness == 0) && moving_;
  const double clear = std::max(least, first_sight ? kClearAtFirstSight : kSure);
  const float still = log_odds(least), top = log_odds(std::max(least, kSure));
  for (Belief& own : beliefs_) {
    const Clue* found = std::find_if(clues.begin(), clues.end(),
                                     [&](const Clue& clue) { return clue.place == own.place; });
    const Clue clue = found != clues.end() ? *found : Clue{own.place, 0, false, 0, 0};
    const double level = route.level_for(own.place, least, own.earned && sameness >= 0.5f);
    const float say = std::clamp(log_odds(clue.probability), still - kWorstFrame, top);
    const auto mean = [&] { return own.mean + (say - own.mean) / (kept * own.weight + 1); };
    if (own.in_use && (say < log_odds(level) - kUsualDip || mean() < log_odds(level)) &&
        contradicts(clue, level, own.evidence, sameness))
      contradict(own.place, now);

    // A slow camera's frame stands for the time since the last, unless the route speaks against it.
    if (own.weight == 0) own.since = now.seconds - (route.out_of_reach(own.place) ? 0 : now.gap);
    own.mean = mean(), own.weight = kept * own.weight + 1;
    const float watched =
        static_cast<float>(std::min((now.seconds - own.since) / kEarningSeconds, 1.0));
    const auto reaches = [&](double needed) {
      return clue.probability >= clear ||
             own.mean >= watched * log_odds(needed) + (1 - watched) * top;
    };
    own.earned = clue.may_name && reaches(level);
    own.outright = own.earned && clue.probability >= least && reaches(least);
    if (own.earned) {
      own.confidence = std::max(clue.probability, least);
      own.evidence = clue.evidence > 0 ? clue.evidence : INFINITY;
      own.doubted = INFINITY, own.since = -INFINITY;
    }
    if (own.mean < still - kHopeless) own.weight = 0;
  }
  beliefs_.erase(std::remove_if(beliefs_.begin(), beliefs_.end(),
                                [](const Belief& own) {
                                  return own.weight == 0 && !own.in_use && !own.earned;
                                }),
                 beliefs_.end());
  for (Belief& own : beliefs_) own.in_use = false;
}

void Evidence::contradict(int place, Moment now) {
  if (Belief* own = find(place); own != nullptr && !doubted(place))
    own->weight = 0, own->doubted = now.seconds - now.gap;
}

void Evidence::hand_over(int from, int to) {
  Belief *own = find(from), *other = find(to);
  if (own == nullptr) return;
  if (other != nullptr) other->place = from;
  own->place = to;
}

void Evidence::keep(int place) {
  if (Belief* own = find(place)) own->in_use = true;
}

const Evidence::Belief* Evidence::of(int place) const {
  const auto found = std::find_if(beliefs_.begin(), beliefs_.end(),
                                  [&](const Belief& own) { return own.place == place; });
  return found != beliefs_.end() ? &*found : nullptr;
}

Evidence::Belief* Evidence::find(int place) { return const_cast<Belief*>(of(place)); }

bool Evidence::earned(int place) const { return of(place) != nullptr && of(place)->earned; }

bool Evidence::doubted(int place) const {
  return of(place) != nullptr && of(place)->doubted < INFINITY;
}

bool Evidence::refuted(int place, double seconds) const {
  return of(place) != nullptr && seconds - of(place)->doubted > kDoubtedSeconds;
}

int Evidence::likeliest() const {
  const Belief* best = nullptr;
  for (const Belief& own : beliefs_)
    if (own.earned && (best == nullptr || own.mean > best->mean)) best = &own;
  return best != nullptr ? best->place : -1;
}

}  // namespace placeprint
