// The evidence that a place needs, from its own hardest strangers. Training and teaching share it.
#pragma once

#include <vector>

#include "model/parts.h"

namespace placeprint {

// Times the threshold. With the first from another place's photo, the two can be confused. A place
// whose own careless views score less than the second will miss real ones.
constexpr double kAlikeScore = 2.5, kWeakScore = 2.5;
// If a place's photo is ambiguous, those with this share of the best score are its twins.
constexpr double kTwinShare = 0.75;

// A place is its own first stranger: where it repeats itself, others will repeat it too.
double own_bar(Span<uint8_t> traits, double threshold);

// `mirrored` is the evidence that the place's mirror image drew from it, looked at as it is.
double tried_bar(double bar, double mirrored);

// `gathered` has the most that each other place's photos drew from this one, in evidence.
double raised_bar(double bar, std::vector<double> gathered, double threshold);

}  // namespace placeprint
