// Saying where to look: which places may be named, and which are looked at to that end.
//
// A place that is left out stays a rival, or its frames would go to a look-alike that stays in.
// Only its twins cannot win against it, so it is dropped altogether if one of them stays in.
// Copies that were photographed separately are no twins, and show as a tie.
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

// The latitude and the longitude of a place's `location`. Any other form is the owner's own text.
std::optional<std::pair<double, double>> location_of(Json location);

class Narrowing {
 public:
  void set(const Model& model, const Scope& scope);

  bool keeps(int place) const { return kept.empty() || kept[place]; }
  // Whether places that are left out are looked at too, and may crowd out those that stay in.
  bool has_rivals() const { return has_rivals_; }
  // Takes the places that are left out from a result, whose lists are these two.
  void apply(pp_result& result, std::vector<pp_candidate>& candidates,
             std::vector<int32_t>& shortlist) const;

  // A twin that is left out must not count as a strong stranger against the one that stays in.
  void forget_twins(std::vector<Candidate>& candidates) const;
  // After a frame that two places fit alike: drops those that are far away, if there are any and
  // one that stays in, since where the camera is tells them apart. True if it dropped one.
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
  std::vector<int> twinned_;      // the places that stay in, and have a twin that does not
  bool has_rivals_ = false, located_ = false;
  std::vector<std::pair<int, Direction>> locations_;  // read when first asked for
};

}  // namespace placeprint
