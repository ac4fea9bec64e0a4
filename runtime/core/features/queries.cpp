#include "features/queries.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace placeprint {
std::array<uint8_t, kSiftSize> reordering(const Aspect& aspect) {
  std::array<uint8_t, kSiftSize> order{};
  for (int i = 0; i < kSiftSize; ++i) {
    int row = i / 32, column = i / 8 % 4, bin = i % 8;
    for (int turn = 0; turn < aspect.quarters; ++turn)
      column = 3 - std::exchange(row, column), bin += 2;
    if (aspect.mirrored) column = 3 - column, bin = 4 - bin;
    order[i] = static_cast<uint8_t>(32 * row + 8 * column + (bin & 7));
  }
  return order;
}

Query query_of(const int8_t* projected) {
  Query query;
  int base = 0;
  for (int i = 0; i < kDimensions; ++i) base += projected[i] * (projected[i] + 120);
  query.base = static_cast<int16_t>(base >> 4);
  for (int pair = 0; pair < kDimensions / 2; ++pair) {
    uint16_t both;
    std::memcpy(&both, projected + 2 * pair, sizeof both);
    const uint32_t twice = both * 0x10001u;
    std::memcpy(query.weights + 4 * pair, &twice, sizeof twice);
  }
  return query;
}

void add_queries(Workspace& work, const int8_t* projected, size_t count) {
  for (size_t n = 0; n < count; ++n) work.queries.push_back(query_of(projected + n * kDimensions));
}

void set_aspect(Workspace& work, const Aspect& aspect) {
  if (aspect.angle != work.aspect.angle) work.forget_descriptors();
  work.forget_queries();
  work.aspect = aspect;
}

bool describe_queries(const Kernels& kernels, Workspace& work, const Projection& projection,
                      int count, const Stop& stop) {
  // In short runs, so that little is left to project once the deadline has passed.
  constexpr size_t kRun = 32;
  const size_t wanted = std::min<size_t>(std::clamp(count, 0, kMaxQueries), work.extrema.size());
  const bool as_sampled = work.aspect.quarters == 0 && !work.aspect.mirrored;
  const auto order = reordering(work.aspect);
  for (size_t first = work.queries.size(); first < wanted; first = work.queries.size()) {
    const size_t run = std::min(kRun, wanted - first);
    if (stop.reached()) return false;
    kernels.describe(work, static_cast<int>(first + run), {});
    const uint8_t* sampled = &work.descriptors[first * kSiftSize];
    uint8_t reordered[kRun * kSiftSize];
    for (size_t at = 0; !as_sampled && at < run * kSiftSize; at += kSiftSize)
      for (int i = 0; i < kSiftSize; ++i) reordered[at + i] = sampled[at + order[i]];
    int8_t projected[kRun * kDimensions];
    kernels.project(projection, as_sampled ? sampled : reordered, run, projected);
    add_queries(work, projected, run);
  }
  return true;
}

}  // namespace placeprint
