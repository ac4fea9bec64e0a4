// What a place's strangers gathered from it, in training or in teaching. It tells the scorer how
// much evidence chance and look-alikes give this place.
#pragma once

#include <cmath>
#include <vector>

#include "data/parts.h"

namespace placeprint {

// The evidence for a place in pictures that do not show it, or NaN if there were none to try.
struct Strangers {
  float mirrored = NAN;  // its own mirror image, which is built as the place is
  float first = NAN;     // the other place that gathered most
  float third = NAN;     // and third most: the two before it may be true neighbours on a path
};

// `gathered` has the most that each other place's photos gathered.
Strangers strangers_of(float mirrored, std::vector<float> gathered);

// The larger of each.
Strangers harder(const Strangers& a, const Strangers& b);

// The median of `first` over the places that have one: how alike this model's places are.
float usual_stranger(Span<Strangers> places);

}  // namespace placeprint
