#include "locate/refiner.h"

#include <algorithm>

#include "locate/closer.h"

namespace placeprint {
namespace {

// A place that spans less than this share of the pass's picture is refined on a crop of its own, if
// the frame has more detail to give.
constexpr float kSmall = 0.4f;
constexpr size_t kEnoughInliers = 40;
constexpr size_t kTied = 64;  // inliers, which come best first

}  // namespace

// A candidate's map is fitted with a wide tolerance, since places are seldom flat. This refits it
// tightly, and keeps the result if enough inliers agree. `pixel` is the size of one of the
// picture's pixels in the frame.
void Refiner::tighten(const Verifier& verifier, const Candidate& candidate, float pixel,
                      Placement& place) {
  const Warp to_photo = place.warp.inverse();
  const float unit = pixel / place.warp.slope(place.seen.x, place.seen.y).zoom();
  ties_.clear();
  for (size_t n = 0; n < std::min(candidate.inliers.count, kTied); ++n) {
    const pp_point seen = verifier.inliers[candidate.inliers.first + n];
    const Pose stored = verifier.origins[candidate.inliers.first + n];
    const float firm = 1 / (0.2f + 0.1f * unit * unit + 0.03f * stored.sigma() * stored.sigma());
    ties_.push_back({{stored.x(), stored.y()}, to_photo.apply(seen.x, seen.y), firm, 0, firm});
  }
  const Warp correction = correction_for(ties_, 0.15f, 8);
  const size_t agreeing = std::count_if(ties_.begin(), ties_.end(),
                                        [&](const Tie& tie) { return tie.agrees(correction); });
  if (agreeing >= 6 + ties_.size() * 0.35f) place.move_to(place.warp * correction);
}

// A map from few inliers may be right in only one part of the photo, and still count as exact. So
// in that case the place is matched again from closer up.
void Refiner::refine(const Candidate& candidate, Effort effort, Workspace& spare, Placement& place,
                     const Stop& stop) {
  Placement other = place;
  if (!fitter_.refine(levels_, place, effort, stop) || effort != Effort::kPrecise ||
      candidate.inliers.count >= kEnoughInliers || place.firmness >= kFirmMap)
    return;
  if (place.exact) other.move_to(place.warp);
  if (look_closer(model_, kernels_, levels_, candidate.inliers.count, spare, other, stop) &&
      fitter_.refine(levels_, other, effort, stop) && other.firmness >= place.firmness)
    place = other;
}

void Refiner::locate(const Verifier& verifier, double least, const Pass& pass, const Crop& whole,
                     bool precise, Workspace& spare, std::vector<Placement>& places,
                     const Stop& stop) {
  const std::vector<Candidate>& candidates = verifier.candidates;
  named_.clear();
  for (const Candidate& candidate : candidates) {
    const auto beside = [&](const Candidate* other) { return side_by_side(candidate, *other); };
    if (candidate.inliers.count == 0 || named_.size() == kMostPlaces) continue;
    if (!named_.empty() &&
        (candidate.probability < least || !std::all_of(named_.begin(), named_.end(), beside)))
      continue;
    named_.push_back(&candidate);
    places.emplace_back(model_, candidate);
    if (!stop.reached())
      tighten(verifier, candidate, pass.to_frame.slope(0, 0).zoom(), places.back());
  }

  const Plane& picture = pass.work.picture;
  const int side = std::max(picture.width, picture.height);
  for (size_t i = 0; i < places.size(); ++i) {
    Placement& place = places[i];
    const Box view = place.reach(pass.to_frame.inverse(), Box::of(picture.width, picture.height));
    const bool closer = std::max(view.width(), view.height()) < kSmall * static_cast<float>(side) &&
                        2 * whole.frame.width > 3 * picture.width;
    if (closer ? levels_.build_around(kernels_, whole, place, side, stop)
               : levels_.build(kernels_, picture, pass.to_frame, stop))
      refine(*named_[i],
             precise              ? Effort::kPrecise
             : pass.progress.fine ? Effort::kThorough
                                  : Effort::kQuick,
             spare, place, stop);
  }
}

}  // namespace placeprint
