// What a fit's evidence is worth, given how easily chance would have gathered it.
#pragma once

#include "engine/decision.h"
#include "engine/look.h"

namespace placeprint {

// A factor on the evidence of the workspace's last fit. Chance gathers more from a frame that is
// full of a place's kind of thing, which shows in the matches that do not fit.
float against_strays(const Workspace& work);

// Of the look's last fit, taken before anything else is fitted.
class Guards {
 public:
  Guards(const Model& model, const Look& look, int place, const Fit& fit);

  // The most that the probes could make of it.
  float utmost() const;
  // Views overlap, and each query goes to one of them, so what another gathers counts too.
  void add_view(const Fit& fit);
  // Sets the verdict's `matched` and `unguarded`, once it has its agreement.
  void apply(const Rung& rung, Verdict& verdict) const;
  // How many times as much a place of many views has to show.
  float views() const { return views_; }
  // The same scale, for the evidence of another fit to the place.
  float scaled(float evidence) const { return evidence * strays_; }

 private:
  float threshold_, bar_, evidence_;
  float strays_ = 1, views_ = 1, witnessed_ = 1, sharp_ = 0, by_kind_ = 0;
  bool rated_;
};

// From 0 to 1: whether the inliers lie in the frame just as something laid over both pictures
// would, where they lie in the photo or as an exact copy that was only moved and resized.
float laid_over(const Verdict& verdict, const int16_t* photo_size, pp_point frame_size);

}  // namespace placeprint
