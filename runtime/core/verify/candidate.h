// A place that may be in the frame: where it would lie, and what was measured of it.
#pragma once

#include "base/warp.h"
#include "format/measurements.h"

namespace placeprint {

// A run of a list that the session keeps for the whole frame.
struct Run {
  size_t first = 0, count = 0;
};

// Positions are in the frame's pixels.
struct Candidate {
  int place = 0, photo = 0;
  float evidence = 0;  // the inliers' summed weight
  bool mirrored = false;
  bool printed = false;       // much of what is in view is print, which a track has to check often
  bool corroborated = false;  // the network's measurements have been added
  Warp warp{};
  pp_point centre{}, spread{};  // the inliers' mean and standard deviation
  pp_point outline[4] = {};
  Run inliers{};
  Measurements measurements{};

  // Set by the decision.
  double probability = 0;  // that the frame shows this place
  float score = 0;         // the same on the scale of the model's threshold
};

}  // namespace placeprint
