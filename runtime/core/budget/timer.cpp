#include "budget/timer.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr double kLearningRate = 0.15;  // follows a board that heats up within some twenty frames
constexpr double kSurprise = 2;         // a stage counts as at most this much slower than expected
constexpr double kDoubt = 0.25;         // applied ten times, it undoes a millionfold overestimate
constexpr double kSlack = 0.06;  // the share of a budget left for the system's own interruptions
// Time is reserved for noticing the deadline, deciding and returning the result: as much as it
// takes to describe this many keypoints, plus a little for each shortlisted place.
constexpr double kClosingKeypoints = 130, kClosingPerPlace = 0.02;

}  // namespace

void Costs::learn(pp_stage stage, double ms, double units, bool finished) {
  const double seen = ms / units;
  double& known = known_[stage];
  if (!(seen > 0)) {
    // A browser's clock may not have ticked, which only shows that the stage is not slow.
    known *= finished ? trust_[stage] * (1 - kLearningRate) : 1;
  } else if (known == 0 || (finished && seen < known / (2 * kSurprise))) {
    known = seen;
  } else if (finished || seen > known) {
    known += kLearningRate * (std::min(seen, kSurprise * known) - known);
  } else {
    return;
  }
  trust_[stage] = 1;
  measured_[stage] = true;
}

void Costs::doubt_unmeasured() {
  for (size_t stage = 0; stage < trust_.size(); ++stage)
    if (!measured_[stage]) trust_[stage] = std::max(trust_[stage] * kDoubt, 1e-12);
}

Stages Costs::expected() const {
  Stages costs;
  for (size_t stage = 0; stage < costs.size(); ++stage)
    costs[stage] = known_[stage] * trust_[stage];
  return costs;
}

void Timer::start(double budget_ms, size_t listed) {
  start_ = last_ = now();
  timings_ms = {};
  costs.start_frame();
  const double closing = (kClosingKeypoints + kClosingPerPlace * static_cast<double>(listed)) *
                         costs.expected()[PP_DESCRIBE];
  const bool timed = hooks_.clock != nullptr && budget_ms < INFINITY;
  stop = timed ? Stop{hooks_.clock, hooks_.context, start_ + budget_ms * (1 - kSlack) - closing}
               : Stop{};
}

double Timer::left_ms() const { return stop.clock != nullptr ? stop.deadline - now() : INFINITY; }

bool Timer::lap(pp_stage stage, double units, bool finished) {
  const double time = now();
  timings_ms[stage] += time - last_;
  if (units > 0) costs.learn(stage, time - last_, units, finished);
  last_ = time;
  return finished;
}

void Timer::book(const double* stages_ms) {
  for (int stage = 0; stage < PP_TOTAL; ++stage) timings_ms[stage] += stages_ms[stage];
  last_ += stages_ms[PP_TOTAL];
}

void Timer::close() {
  lap(PP_DECIDE, 0, true);
  timings_ms[PP_TOTAL] = last_ - start_;
}

}  // namespace placeprint
