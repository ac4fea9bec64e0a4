// What ties a model's photos to the files that they came from, and to what is marked on them; and
// the order of a route. A model may lack any of it (docs/format.md).
#pragma once

#include <vector>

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

// Photos are counted through the whole library.
class Marks {
 public:
  // Null, or what is wrong.
  const char* read(Container& file, const Library& library);

  // Each is null or empty if the photo has none.
  const char* name(size_t photo) const { return photo < names_.size() ? names_[photo] : nullptr; }
  const PhotoMap* map(size_t photo) const { return photo < maps_.size ? &maps_[photo] : nullptr; }
  Span<SpotMark> spots(size_t photo) const;
  const PlaneMark* plane(size_t photo) const;

  Span<int32_t> route;  // places, in the order in which they are passed

 private:
  std::vector<const char*> names_;
  Span<PhotoMap> maps_;
  Span<SpotMark> spots_;
  Span<PlaneMark> planes_;
};

}  // namespace placeprint
