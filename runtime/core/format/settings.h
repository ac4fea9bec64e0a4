// The constants that a model carries. The trainer's settings.py says what each means, and why.
#pragma once

#include <vector>

#include "base/fault.h"
#include "data/workspace.h"
#include "format/json.h"

namespace placeprint {

// The probabilities that a rung of format 1 or 2 is given, and the trainer's defaults.
constexpr double kSure = 0.99;    // ends the ladder: a further rung would seldom change the answer
constexpr double kLikely = 0.01;  // makes a guided pass worth its time

constexpr int kMaxProbes = 256;  // of a rung

// One pass over a frame.
struct Rung {
  int keypoints = 0, screened = 0, places = 0, margin = 0, probes = 0;
  bool coarse = false, guided = false, vote = false, network = false;
  std::vector<Aspect> aspects;  // to try in place of the level one
  int trial_keypoints = 0;
  double zoom = 1, x = 0.5, y = 0.5;
  double likely = 0, sure = 0;
};

struct Settings {
  int side = 0, least_side = 0, least_keypoints = 0;
  int screening_margin = 0, assignments = 0;
  double enlargement = 0, tree_weight = 0;
  double threshold = 0, min_confidence = 0, budget_ms = 0;
  std::vector<Rung> rungs;

  Fault read(Json json, int format);
};

}  // namespace placeprint
