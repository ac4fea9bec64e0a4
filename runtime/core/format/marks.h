// A model's optional data about its photos: their file names, the maps from the files' pixels,
// their spots and their planes. Also the order of a route (docs/format.md).
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/warp.h"
#include "format/container.h"

namespace placeprint {

// Positions are in the stored photo's pixels.
struct PhotoMap {
  float zoom_x, shift_x, zoom_y, shift_y;  // from the file's pixels
  float left, top, right, bottom;          // the file's outer edge
};
struct SpotMark {
  float photo, index, x, y;
};
struct PlaneMark {
  float photo;
  float from_metres[9];
};

// All that is known of one stored photo.
struct PhotoMarks {
  std::string name;  // or empty
  std::optional<PhotoMap> map;
  std::vector<SpotMark> spots;
  std::optional<Warp> plane;  // from metres
};

class Marks {
 public:
  // Null, or what is wrong.
  const char* read(Container& file, const Library& library);

  // The photo is counted within its place.
  void get(int place, int photo, PhotoMarks& out) const;

  std::map<int, std::vector<PhotoMarks>> taught;  // for each place that has been taught
  Span<int32_t> route;                            // places, in the order in which they are passed

 private:
  // The arrays count photos through the whole library.
  Span<int32_t> place_photos_;
  std::vector<const char*> names_;
  Span<PhotoMap> maps_;
  Span<SpotMark> spots_;
  Span<PlaneMark> planes_;
};

}  // namespace placeprint
