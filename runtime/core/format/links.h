// How places lie to each other: which follow one another on a path, and which show the same scene.
// A route has paths only. A map's keyframes have both.
#pragma once

#include <vector>

#include "format/container.h"

namespace placeprint {

class Links {
 public:
  enum Kind { kPath, kOverlap, kLinkKinds };

  // Those of a model's route, if it has one. Null, or what is wrong.
  const char* read(Container& file, Span<int32_t> route, int places);

  // Links hold both ways.
  void add(Kind kind, int a, int b);
  void remove(int place);

  // In rising order.
  Span<int32_t> of(Kind kind, int place) const;
  // Whether a frame that shows one may well show the other, so that they are no rivals.
  bool same_scene(int a, int b) const;
  // The place, and those up to so many steps along a path from it, nearest first.
  std::vector<int32_t> around(int place, int steps) const;

 private:
  std::vector<std::vector<int32_t>> linked_[kLinkKinds];
};

}  // namespace placeprint
