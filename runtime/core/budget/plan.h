// Planning a rung: the counts that bound its work, cut to fit the time that there is.
#pragma once

#include <optional>

#include "base/frame.h"
#include "budget/timer.h"
#include "format/settings.h"

namespace placeprint {

// A large picture shrinks to `side`. A small one goes halfway there by ratio, and to at least 5/8
// of it: enlarging finds its finest keypoints, but each step finds fewer and costs more.
FramePlan working_size(int width, int height, double side, double enlargement);

// What a rung can build on.
struct Progress {
  FramePlan picture{};  // of no size, if it has yet to be made
  bool fine = false;    // its finest octave is there
  int described = 0;
};

struct Step {
  FramePlan picture;
  int trial_keypoints, keypoints, screened, places;
  uint32_t cut;
};

// Each stage's units of work.
double shrink_units(const Frame& frame, const FramePlan& picture);
double detect_units(const FramePlan& picture, Octaves octaves);
double shortlist_units(int new_keypoints, int places);
double verify_units(int new_keypoints, const Step& step, const Rung& rung);

// As much of the rung as fits, or nothing if too little would.
std::optional<Step> plan_rung(const Rung& rung, const Frame& frame, const Progress& progress,
                              int places, const Settings& settings, const Stages& costs,
                              double time_ms);

}  // namespace placeprint
