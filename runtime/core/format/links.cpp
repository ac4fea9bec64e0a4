#include "format/links.h"

#include <algorithm>

namespace placeprint {

const char* Links::read(Container& file, Span<int32_t> route, int places) {
  if (!file.has("route_links")) {
    for (size_t i = 1; i < route.size; ++i) add(kPath, route[i - 1], route[i]);
    return nullptr;
  }
  const Span<int32_t> ends = file.array<int32_t>("route_links");
  if (ends.size % 2 != 0 ||
      std::any_of(ends.begin(), ends.end(), [&](int end) { return end < 0 || end >= places; }))
    return "the route's links do not fit the places";
  for (size_t i = 0; i < ends.size; i += 2) add(kPath, ends[i], ends[i + 1]);
  return nullptr;
}

void Links::add(Kind kind, int a, int b) {
  if (a == b) return;
  auto& all = linked_[kind];
  all.resize(std::max<size_t>(all.size(), std::max(a, b) + 1));
  for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
    const auto at = std::lower_bound(all[own].begin(), all[own].end(), other);
    if (at == all[own].end() || *at != other) all[own].insert(at, other);
  }
}

void Links::remove(int place) {
  for (auto& all : linked_) {
    if (static_cast<size_t>(place) >= all.size()) continue;
    for (const int other : all[place])
      all[other].erase(std::find(all[other].begin(), all[other].end(), place));
    all[place].clear();
  }
}

Span<int32_t> Links::of(Kind kind, int place) const {
  const auto& all = linked_[kind];
  return static_cast<size_t>(place) < all.size() ? span_of(all[place]) : Span<int32_t>{};
}

bool Links::same_scene(int a, int b) const {
  const Span<int32_t> others = of(kOverlap, a);
  return a == b || std::binary_search(others.begin(), others.end(), b);
}

std::vector<int32_t> Links::around(int place, int steps) const {
  constexpr size_t kMost = 32;  // each may be verified in every frame
  std::vector<int32_t> found{place};
  for (size_t next = 0; steps-- > 0;)
    for (const size_t end = found.size(); next < end; ++next)
      for (const int other : of(kPath, found[next]))
        if (found.size() < kMost && std::find(found.begin(), found.end(), other) == found.end())
          found.push_back(other);
  return found;
}

}  // namespace placeprint
