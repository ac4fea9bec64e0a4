// What a place's strangers gathered from it, in training or in teaching. It tells the scorer how
// much evidence chance and look-alikes give this place.
#pragma once

#include <cmath>
#include <vector>

#include "model/parts.h"

namespace placeprint {

// Each is the evidence of a fit to the place, or NaN if there was no such picture to try.
struct Strangers {
  float mirrored = NAN;  // by its own mirror image, which is built as the place is
  float first = NAN;     // by the other place that gathered most
  float third = NAN;     // the two before it may be true neighbours on a path
};

// `gathered` has the most that each other place's photos gathered.
Strangers strangers_of(float mirrored, std::vector<float> gathered);

// The larger of each.
Strangers harder(const Strangers& a, const Strangers& b);

// The median of `first` over the places that have one: how alike this model's places are.
float usual_stranger(Span<Strangers> places);

}  // namespace placeprint
