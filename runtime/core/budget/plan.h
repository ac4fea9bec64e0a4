// Planning a rung: its picture size and its numbers of keypoints and places, reduced to fit the
// time that is left.
#pragma once

#include <optional>

#include "base/frame.h"
#include "budget/timer.h"
#include "format/settings.h"

namespace placeprint {

// A large picture shrinks to `side`. A small one is enlarged to the geometric mean of its size and
// `side`, or to 5/8 of `side` if that is more. Enlarging reveals its finest keypoints, but with
// diminishing returns.
FramePlan working_size(int width, int height, double side, double enlargement);

// The work that earlier rungs have already done on a picture.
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

// How much work each stage has to do, in units that its time is proportional to.
double shrink_units(const Frame& frame, const FramePlan& picture);
double detect_units(const FramePlan& picture, Octaves octaves);
double shortlist_units(int new_keypoints, int places);
double verify_units(int new_keypoints, const Step& step, const Rung& rung);

// As much of the rung as fits, or nothing if too little would.
std::optional<Step> plan_rung(const Rung& rung, const Frame& frame, const Progress& progress,
                              int places, const Settings& settings, const Stages& costs,
                              double time_ms);

}  // namespace placeprint
