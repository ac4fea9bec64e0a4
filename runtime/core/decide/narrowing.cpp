#include "decide/narrowing.h"

#include <algorithm>
#include <cmath>

#include "base/tables.h"

namespace placeprint {
namespace {

constexpr double kEarthRadius = 6371009;  // metres

bool on_earth(double latitude, double longitude) {
  return std::fabs(latitude) <= 90 && std::fabs(longitude) <= 180;
}

}  // namespace

const char* check(const Scope& scope, const Model& model) {
  for (int i = 0; i < scope.only_count; ++i)
    if (scope.only[i] < 0 || scope.only[i] >= model.places())
      return "`only` lists a place that there is not";
  if (scope.vicinity == nullptr) return nullptr;
  if (!on_earth(scope.vicinity->latitude, scope.vicinity->longitude))
    return "a latitude is from -90 to 90 degrees, and a longitude from -180 to 180";
  return scope.vicinity->radius_m >= 0 ? nullptr : "the radius must be 0 or more metres";
}

Narrowing::Direction::Direction(double latitude, double longitude) {
  const auto sin = [](double degrees) { return sine_series(degrees * kPi / 180); };
  const auto cos = [&](double degrees) { return sin(90 - std::fabs(degrees)); };
  x = cos(latitude) * cos(longitude), y = cos(latitude) * sin(longitude), z = sin(latitude);
}

std::optional<std::pair<double, double>> location_of(Json location) {
  double values[2] = {};
  int count = 0;
  for (const Json value : location) values[count++ % 2] = value.number();
  if (count != 2 || !on_earth(values[0], values[1])) return std::nullopt;
  return std::pair(values[0], values[1]);
}

void Narrowing::read_locations(const Model& model) {
  for (int place = 0; place < model.places(); ++place)
    if (const auto location = location_of(Json::parse(model.info[place])["location"]))
      locations_.emplace_back(place, Direction(location->first, location->second));
  located_ = true;
}

void Narrowing::set(const Model& model, const Scope& scope) {
  const bool narrowed = scope.only != nullptr || scope.vicinity != nullptr;
  kept.assign(narrowed ? model.places() : 0, scope.only == nullptr);
  for (int i = 0; i < scope.only_count; ++i) kept[scope.only[i]] = 1;
  distant_.assign(scope.vicinity != nullptr ? model.places() : 0, 0);
  if (const pp_vicinity* vicinity = scope.vicinity) {
    if (!located_) read_locations(model);
    const Direction here(vicinity->latitude, vicinity->longitude);
    const double angle = vicinity->radius_m / kEarthRadius;
    const double chord = angle < kPi ? 2 * sine_series(angle / 2) : 3;
    for (const auto& [place, there] : locations_) {
      const double x = there.x - here.x, y = there.y - here.y, z = there.z - here.z;
      if (x * x + y * y + z * z > chord * chord) kept[place] = 0, distant_[place] = 1;
    }
  }

  const size_t count = static_cast<size_t>(std::count(kept.begin(), kept.end(), 1));
  has_rivals_ = !scope.no_rivals && count > 0 && count < kept.size();
  considered = kept;
  twinned_.clear();
  if (!has_rivals_) return;
  std::fill(considered.begin(), considered.end(), 1);
  for (const auto& [a, b] : model.twins)
    if (kept[a] != kept[b]) considered[kept[a] ? b : a] = 0, twinned_.push_back(kept[a] ? a : b);
}

void Narrowing::forget_twins(std::vector<Candidate>& candidates) const {
  for (Candidate& candidate : candidates)
    if (std::count(twinned_.begin(), twinned_.end(), candidate.place) > 0)
      candidate.measurements.forget_other_places();
}

bool Narrowing::drop_distant(std::vector<Candidate>& candidates) const {
  if (distant_.empty() || candidates.size() < 2 ||
      keeps(candidates[0].place) == keeps(candidates[1].place))
    return false;
  const size_t before = candidates.size();
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(),
                                  [&](const Candidate& one) { return distant_[one.place]; }),
                   candidates.end());
  if (candidates.size() == before) return false;
  for (Candidate& candidate : candidates) candidate.measurements.forget_other_places();
  return true;
}

void Narrowing::apply(pp_result& result, std::vector<pp_candidate>& candidates,
                      std::vector<int32_t>& shortlist) const {
  if (!has_rivals_) return;
  const auto out = [&](size_t i) { return i < candidates.size() && !keeps(candidates[i].place); };
  if ((result.reason == PP_MATCHED && out(0)) ||
      (result.reason == PP_AMBIGUOUS && (out(0) || out(1))))
    result.reason = PP_UNKNOWN;
  if (out(0)) {
    result.place = -1, result.confidence = 0;
    result.inlier_count = result.mirrored = 0, result.outline = nullptr;
  }
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(),
                                  [&](const pp_candidate& one) { return !keeps(one.place); }),
                   candidates.end());
  shortlist.erase(std::remove_if(shortlist.begin(), shortlist.end(),
                                 [&](int32_t place) { return !keeps(place); }),
                  shortlist.end());
  result.candidate_count = static_cast<int32_t>(candidates.size());
  result.shortlist_count = static_cast<int32_t>(shortlist.size());
}

}  // namespace placeprint
