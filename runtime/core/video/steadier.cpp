#include "video/steadier.h"

#include <algorithm>

namespace placeprint {
namespace {

constexpr double kBeyondDoubt = 0.98;  // a confidence that needs no second frame
constexpr float kTrace = 0.33f;        // the strength of a probability of 0.5

}  // namespace

void Steadier::clear() {
  evidence_.clear();
  route_.clear();
  place = last_named_ = -1, last_frame_ = -INFINITY;
}

int Steadier::update(int named, double sureness, double least, Span<Clue> clues, bool add_up,
                     double seconds) {
  const double gap = std::min(seconds - last_frame_, 1e3);
  last_frame_ = seconds;
  const int added_up = evidence_.add(add_up ? clues : Span<Clue>{}, gap);
  const bool lone = named >= 0 && named != last_named_ && named != place && sureness < kBeyondDoubt;
  last_named_ = named;
  if (lone && route_.out_of_reach(named)) named = -1;
  // A name from added-up frames or from the route has the model's least confidence, so a caller
  // who asks for more gets neither.
  if (named < 0) sureness = model_.settings.min_confidence;
  const bool weak_will_do = sureness + 1e-9 >= least;
  if (named < 0 && weak_will_do) named = added_up;
  if (named >= 0)
    route_.arrive(named);
  else if (weak_will_do)
    named = route_.advance(clues, gap);

  // A name that one frame barely gave is not held against a frame that shows nothing of it.
  const bool denied =
      lone_ && clues.size > 0 && std::none_of(clues.begin(), clues.end(), [&](const Clue& clue) {
        return clue.place == place && clue.strength >= kTrace;
      });
  if (named >= 0)
    lone_ = lone && named == last_named_, place = named, confidence = sureness,
    last_seen_ = seconds;
  else if (denied || seconds - last_seen_ > hold)
    place = -1;
  return named;
}

}  // namespace placeprint
