#include "video/steadier.h"

#include <algorithm>

namespace placeprint {

void Steadier::clear() {
  evidence_.clear();
  route_.clear();
  place = -1, last_frame_ = -INFINITY;
}

int Steadier::update(int named, double sureness, double least, Span<Clue> clues, double seconds) {
  const double gap = std::min(seconds - last_frame_, 1e3);
  last_frame_ = seconds;
  const int added_up = evidence_.add(clues, gap);
  // Both ways name a place just as a frame at the threshold does, so a stricter caller has neither.
  const Settings& settings = model_.settings;
  if (named < 0) sureness = settings.evidence_curve.at(settings.threshold);
  const bool weak_will_do = sureness + 1e-9 >= least;
  if (named < 0 && weak_will_do) named = added_up;
  if (named >= 0)
    route_.arrive(named);
  else if (weak_will_do)
    named = route_.advance(clues, gap);

  if (named >= 0)
    place = named, confidence = sureness, last_seen_ = seconds;
  else if (seconds - last_seen_ > hold)
    place = -1;
  return named;
}

}  // namespace placeprint
