// The evidence for a place in pictures that do not show it, as measured in training or in teaching.
// It tells the scorer how much evidence this place gets from chance and from look-alikes.
#pragma once

#include <cmath>
#include <vector>

#include "data/parts.h"

namespace placeprint {

// The evidence for a place in pictures that do not show it, or NaN if there were none to try.
struct Strangers {
  float mirrored = NAN;  // in its own mirror image, which has the same kind of structure
  float first = NAN;     // in the other place that gave most
  float third = NAN;     // and third most, since the first two may be real neighbours on a path
};

// `gathered` has, for each other place, the highest evidence in any of its photos.
Strangers strangers_of(float mirrored, std::vector<float> gathered);

// The larger of each.
Strangers harder(const Strangers& a, const Strangers& b);

// The median of `first` over the places that have one: how alike this model's places are.
float usual_stranger(Span<Strangers> places);

}  // namespace placeprint
