// The photo name, spots and plane of each of a taught place's views, for results.
#pragma once

#include "taught/place.h"

namespace placeprint {

// For each view. `trained` has the marks of the place's trained photos, which are its first views.
std::vector<PhotoMarks> marks_of(const TaughtPlace& place, std::vector<PhotoMarks> trained);

// In metres, or 0 if the info gives none.
float width_in(Json info);

}  // namespace placeprint
