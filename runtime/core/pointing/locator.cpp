#include "pointing/locator.h"

#include <algorithm>

namespace placeprint {
namespace {

// A further place is one more chance of a wrong name, so its evidence counts for less.
constexpr float kFurtherWorth = 0.75f;
// A place within this share of the look's picture gets one of its own, if the frame holds more.
constexpr float kSmall = 0.4f;

}  // namespace

double Locator::confidence_in(const Verdict& verdict, const std::vector<Verdict>& verdicts) const {
  float rival = 0;
  for (const Verdict& other : verdicts)
    if (&other != &verdict && !side_by_side(verdict, other)) rival = std::max(rival, other.score);
  return std::min(model_.settings.evidence_curve.at(kFurtherWorth * verdict.score),
                  model_.settings.lead_curve.at(rival / (kFurtherWorth * verdict.score)));
}

void Locator::locate(const std::vector<Verdict>& verdicts, double confidence, double least,
                     const Look& look, const Crop& whole, std::vector<Located>& places,
                     const Stop& stop) {
  named_.clear();
  for (const Verdict& verdict : verdicts) {
    const auto beside = [&](const Verdict* other) { return side_by_side(verdict, *other); };
    if (verdict.inliers.count == 0 || named_.size() == kMostPlaces) continue;
    if (!named_.empty()) {
      if (verdict.score < model_.settings.threshold ||
          !std::all_of(named_.begin(), named_.end(), beside))
        continue;
      if ((confidence = confidence_in(verdict, verdicts)) < least) continue;
    }
    named_.push_back(&verdict);
    places.emplace_back(model_, verdict, confidence);
  }

  const Plane& picture = look.work.picture;
  const int side = std::max(picture.width, picture.height);
  for (Located& place : places) {
    const Box view = place.reach(look.to_frame.inverse(), Box::of(picture.width, picture.height));
    const bool closer = std::max(view.width(), view.height()) < kSmall * static_cast<float>(side) &&
                        2 * whole.frame.width > 3 * picture.width;
    if (closer ? levels_.build_around(kernels_, whole, place, side, stop)
               : levels_.build(kernels_, picture, look.to_frame, stop))
      fitter_.refine(levels_, place, stop);
  }
}

}  // namespace placeprint
