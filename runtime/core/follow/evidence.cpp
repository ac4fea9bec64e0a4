#include "follow/evidence.h"

#include <algorithm>
#include <utility>

#include "base/tables.h"
#include "format/settings.h"

namespace placeprint {
namespace {

// This probability names a place at once in the first frame of a new view. That frame is a single
// try, and not the best of many, so it needs less than kSure.
constexpr double kClearAtFirstSight = 0.95;
// Over this time, the mean that a place needs falls from kSure to the level for a single photo. It
// spans several frames, and a visitor hardly notices it.
constexpr double kEarningSeconds = 0.25;
// A contradicted name stays shown this long, so that it does not flicker if it is earned again.
constexpr double kDoubtedSeconds = kEarningSeconds + 0.05;
// The time constants, in seconds, with which old frames fade from the mean: while the view stays
// the same, and after it has changed.
constexpr double kLongMemory = 1.5, kShortMemory = 0.15;
// In log-odds below the naming level. A mean under kHopeless is discarded, and one frame counts as
// no worse than kWorstFrame, since a blurred frame proves little.
constexpr float kHopeless = 2.2f, kWorstFrame = 4.2f;
// A frame's log-odds vary by about this much in one view, so a smaller dip alone contradicts
// nothing.
constexpr float kUsualDip = 0.8f;
// Many matches with a low probability indicate a look-alike. So a frame that does not name a place
// contradicts it if it has this many inliers, or this share of the evidence that last named it.
constexpr size_t kManyInliers = 40;
constexpr float kSameEvidence = 0.7f;

float log_odds(double probability) {
  const double p = std::clamp(probability, 1e-9, 1 - 1e-9);
  return static_cast<float>(log_steps(static_cast<float>(p / (1 - p))) * kLn2 / 64);
}

// After the camera has moved, it may just see the place less well, so a contradiction needs more.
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

    // At a low frame rate, a frame counts for the whole time since the last one, unless the route
    // makes the place unlikely.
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
