// Narrowing: restricting which places may be named, by a list or by a location.
//
// An excluded place is still verified, or its frames would get the name of an allowed look-alike.
// The exception is an excluded place with an allowed twin: the two would always tie, so it is
// dropped altogether. Copies that were photographed separately are not listed as twins, and are
// found by their tie on a frame.
#pragma once

#include <optional>
#include <vector>

#include "shortlist/similarity.h"
#include "verify/candidate.h"

namespace placeprint {

struct Scope {
  const int32_t* only = nullptr;
  int only_count = 0;
  const pp_vicinity* vicinity = nullptr;
  bool no_rivals = false;
};

// Null, or what is wrong with it.
const char* check(const Scope& scope, const Model& model);

// The latitude and the longitude in a place's `location`, or nothing if that holds other data.
std::optional<std::pair<double, double>> location_of(Json location);

class Narrowing {
 public:
  void set(const Model& model, const Scope& scope);

  bool keeps(int place) const { return kept.empty() || kept[place]; }
  // Whether excluded places are verified too, and so may push allowed ones off the shortlist.
  bool has_rivals() const { return has_rivals_; }
  // Removes the excluded places from a result, and from the two lists that it points to.
  void apply(pp_result& result, std::vector<pp_candidate>& candidates,
             std::vector<int32_t>& shortlist) const;

  // For a place whose twin is excluded, drops the measurements that compare it with other places,
  // since the twin would make it look doubtful.
  void forget_twins(std::vector<Candidate>& candidates) const;
  // For an ambiguous frame in which only one of the two leading places is allowed: drops the
  // candidates that are too far from the camera's location. True if it dropped any.
  bool drop_distant(std::vector<Candidate>& candidates) const;

  PlaceSet kept, considered;

 private:
  // From the Earth's centre, of length 1.
  struct Direction {
    double x, y, z;
    Direction(double latitude, double longitude);
  };
  void read_locations(const Model& model);

  std::vector<uint8_t> distant_;  // for each place, or empty for none
  std::vector<int> twinned_;      // the allowed places that have an excluded twin
  bool has_rivals_ = false, located_ = false;
  std::vector<std::pair<int, Direction>> locations_;  // read when first asked for
};

}  // namespace placeprint
