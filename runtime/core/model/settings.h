// The constants that a model carries. The trainer's settings.py says what each means, and why.
#pragma once

#include <vector>

#include "fault.h"
#include "model/json.h"
#include "workspace.h"

namespace placeprint {

// Points with x rising, joined by straight lines and level beyond the ends.
struct Curve {
  struct Point {
    double x, y;
  };
  std::vector<Point> points;

  double at(double x) const;
};

// One look at a frame.
struct Rung {
  int keypoints = 0, screened = 0, places = 0, margin = 0, probes = 0;
  bool coarse = false, guided = false, wary = false, vote = false;
  std::vector<Aspect> aspects;  // to try in place of the level one
  int trial_keypoints = 0;
  double zoom = 1, x = 0.5, y = 0.5;
  double hint = 0, sure = 0, agreement = 0;
};

struct Settings {
  int side = 0, least_side = 0, least_keypoints = 0;
  int screening_margin = 0, assignments = 0;
  double enlargement = 0, tree_weight = 0, close_share = 0, clear_lead = 0;
  double threshold = 0, min_confidence = 0, budget_ms = 0;
  Curve evidence_curve, lead_curve;
  std::vector<Rung> rungs;

  Fault read(Json json, int format);
};

}  // namespace placeprint
