// Trying a place that has just been taught, as the trainer tries each of its own.
#pragma once

#include <vector>

#include "session/session.h"

namespace placeprint {

struct Calibration {
  // Shows the model up to three of the place's photos: with the place left out, and from aside.
  Calibration(const Model& model, const Kernels& kernels, int place,
              const std::vector<Request>& photos);

  float quality = 0;  // the score of a view that was not taught
  bool plain = false;
  std::vector<int32_t> alike, twins;  // the first holds the second
};

}  // namespace placeprint
