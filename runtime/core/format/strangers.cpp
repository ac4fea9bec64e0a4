#include "format/strangers.h"

#include <algorithm>

namespace placeprint {

Strangers strangers_of(float mirrored, std::vector<float> gathered) {
  std::sort(gathered.rbegin(), gathered.rend());
  gathered.resize(3, NAN);
  return {mirrored, gathered[0], gathered[2]};
}

Strangers harder(const Strangers& a, const Strangers& b) {
  return {std::fmax(a.mirrored, b.mirrored), std::fmax(a.first, b.first),
          std::fmax(a.third, b.third)};
}

float usual_stranger(Span<Strangers> places) {
  std::vector<float> known;
  for (const Strangers& place : places)
    if (!std::isnan(place.first)) known.push_back(place.first);
  if (known.empty()) return NAN;
  const auto middle = known.begin() + known.size() / 2;
  std::nth_element(known.begin(), middle, known.end());
  return *middle;
}

}  // namespace placeprint
