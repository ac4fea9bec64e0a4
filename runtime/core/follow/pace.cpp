#include "follow/pace.h"

#include <utility>

namespace placeprint {
namespace {

// The longest wait for the whole ladder. A weak place then takes a quarter of a second to earn its
// name, and so is found within half a second of coming into view. A still view can only have
// changed in a small part.
constexpr double kMovingSeconds = 0.24, kStillSeconds = 0.45;
// The sameness under which one view does not continue another, as after a cut or a step.
constexpr float kContinued = 0.5f;

}  // namespace

Pace::Effort Pace::effort_for(const Request& request, const Narrowing& narrowing, double seconds,
                              const Stop& stop) {
  const Thumbnail view(kernels_, request.frame, shrunk_, stop);
  const bool continued = view.sameness(std::exchange(previous_, view)) >= kContinued;
  const double wait = view.sameness(climbed_) < kContinued ? kMovingSeconds : kStillSeconds;
  const bool rivals = narrowing.has_rivals();
  const auto question = std::tie(request.full_width, request.full_height, request.min_confidence,
                                 rivals, narrowing.kept);
  if (!continued || seconds - climbed_at_ >= wait || question != question_) {
    climbed_ = searched_ = view, climbed_at_ = seconds, question_ = question;
    return kWholeLadder;
  }
  if (view.sameness(searched_) > 0) return kRest;
  searched_ = view;
  return kFirstRung;
}

}  // namespace placeprint
