#include "follow/route.h"

#include <algorithm>

namespace placeprint {
namespace {

// An expected stop is taken to be nine times as likely as the scorer assumes, so a probability of
// 0.5 stands for 0.9.
constexpr double kExpectedLevel = 0.5;
constexpr double kUnseenSeconds = 6;  // a walk from one stop to the next takes about five
// A look-alike could stay at that level for ever, so some stop must be named without help this
// often.
constexpr double kHelpedSeconds = 20;
// The view is sampled at this interval, a "stride". The camera counts as walking if the view
// changed in two of the last three, since a single change may be just a turn.
constexpr double kStrideSeconds = 0.45;
constexpr float kStridden = 0.6f;  // the sameness under which a view is another

}  // namespace

void Route::wait_until(double seconds) {
  if (seconds - seen_ > kUnseenSeconds || seconds - named_outright_ > kHelpedSeconds)
    expected_.clear();
}

void Route::see(const Thumbnail* view, double seconds) {
  if (view == nullptr) moves_ = ~0u;
  if (view == nullptr || seconds - strode_ < kStrideSeconds) return;
  moves_ = moves_ << 1 | (strode_ > -INFINITY && view->sameness(stride_) < kStridden);
  stride_ = *view, strode_ = seconds;
}

void Route::arrive(int place, bool outright, double seconds) {
  if (!is_stop(place) || (!outright && expected_.empty())) return;
  stop_ = place, seen_ = seconds;
  if (outright) named_outright_ = seconds;
  expected_ = model_.links.around(place, steps_);
}

bool Route::within(int steps, int place) const {
  const std::vector<int32_t> near = model_.links.around(stop_, steps);
  return model_.links.same_scene(stop_, place) || std::count(near.begin(), near.end(), place) > 0;
}

// A caller who asks for more than the model's own level gets no help from the route.
double Route::level_for(int place, double least, bool continued) const {
  const bool walking = (moves_ & 1) + (moves_ >> 1 & 1) + (moves_ >> 2 & 1) >= 2;
  const bool helped = (walking || continued) && least <= model_.settings.min_confidence &&
                      !expected_.empty() && within(steps_, place);
  return helped ? std::min(least, kExpectedLevel) : least;
}

double Route::helped(int place, double probability, double least, bool continued) const {
  const double level = level_for(place, least, continued);
  if (level == least) return probability;
  const double gain = least / (1 - least) * (1 - level) / level;
  return gain * probability / (gain * probability + 1 - probability);
}

bool Route::out_of_reach(int place) const {
  return !expected_.empty() && is_stop(place) && !within(steps_ + 1, place);
}

}  // namespace placeprint
