// A result's matches as Python values, in the order that placeprint/matches.py reads them.
#pragma once

#include "bindings/python.h"
#include "placeprint.h"

namespace placeprint {

inline nb::list matches_of(const pp_result& result) {
  nb::list matches;
  for (int n = 0; n < result.match_count; ++n) {
    const pp_match& match = *result.matches[n];
    nb::list outline, spots;
    for (const pp_point& corner : match.outline) outline.append(nb::make_tuple(corner.x, corner.y));
    for (int i = 0; i < match.spot_count; ++i)
      spots.append(nb::make_tuple(match.spots[i].index, match.spots[i].at.x, match.spots[i].at.y));
    nb::object photo = nb::none(), homography = nb::none(), pose = nb::none();
    if (match.photo != nullptr) {
      photo = nb::bytes(match.photo);
      homography = nb::cast(copy_of<double>(match.homography, {3, 3}));
    }
    if (match.pose != nullptr)
      pose = nb::make_tuple(copy_of<double>(match.pose->rotation, {3, 3}),
                            copy_of<double>(match.pose->translation, {3}), match.pose->distance);
    matches.append(
        nb::make_tuple(match.place, match.confidence, photo, homography, outline, spots, pose));
  }
  return matches;
}

}  // namespace placeprint
