#include "follow/route.h"

#include <algorithm>
#include <cstdlib>

namespace placeprint {
namespace {

// An expected stop is taken to be nine times as likely as the scorer assumes, so a probability of
// 0.5 stands for 0.9.
constexpr double kExpectedLevel = 0.5;
constexpr double kUnseenSeconds = 6;  // a walk from one stop to the next takes about five
// A look-alike may reach that level for ever. So a stop must be named outright now and then.
constexpr double kHelpedSeconds = 20;
// A camera walks if two of its last three strides led to another view. One alone may be a turn.
constexpr double kStrideSeconds = 0.45;
constexpr float kStridden = 0.6f;  // the sameness under which a view is another

}  // namespace

// The place's position on the route, or -1 if it is not a stop.
int Route::stop_of(int place) const {
  const Span<int32_t> stops = model_.marks.route;
  const int32_t* found = std::find(stops.begin(), stops.end(), place);
  return found != stops.end() ? static_cast<int>(found - stops.begin()) : -1;
}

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
  const int stop = stop_of(place);
  if (stop < 0 || (!outright && expected_.empty())) return;
  stop_ = stop, seen_ = seconds;
  if (outright) named_outright_ = seconds;
  const Span<int32_t> stops = model_.marks.route;
  expected_.clear();
  for (const int near : {stop, stop + 1, stop - 1})
    if (near >= 0 && near < static_cast<int>(stops.size)) expected_.push_back(stops[near]);
}

// A caller who asks for more than the model's own level gets no help from the route.
double Route::level_for(int place, double least, bool continued) const {
  const bool walking = (moves_ & 1) + (moves_ >> 1 & 1) + (moves_ >> 2 & 1) >= 2;
  const bool helped = (walking || continued) && least <= model_.settings.min_confidence &&
                      std::find(expected_.begin(), expected_.end(), place) != expected_.end();
  return helped ? std::min(least, kExpectedLevel) : least;
}

bool Route::out_of_reach(int place) const {
  if (expected_.empty()) return false;
  const int stop = stop_of(place);
  return stop >= 0 && std::abs(stop - stop_) > 2;
}

}  // namespace placeprint
