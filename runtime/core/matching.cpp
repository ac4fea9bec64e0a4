#include "matching.h"

#include <algorithm>
#include <cstring>

#include "tables.h"

namespace placeprint {
namespace {

// A match is worth nothing at this multiple of its rival's distance, and 2 at a distance of zero.
constexpr float kWorstRatio = 1.1f;

int worst_distance(int rival) { return static_cast<int>(static_cast<float>(rival) * kWorstRatio); }

// Lists the matches, best first, with the similarity that each implies.
void collect_matches(Workspace& work, const Library& library, int place) {
  constexpr int kWhole = 1 << 16;
  work.order.clear();
  for (size_t query = 0; query < work.nearest.size(); ++query) {
    if (work.nearest[query] < 0) continue;
    const int64_t distance = std::max<int>(work.nearest_distance[query], 0);
    const uint64_t share = distance * kWhole / std::max(worst_distance(work.rival[query]), 1);
    work.order.push_back(share << 32 | query);
  }
  std::sort(work.order.begin(), work.order.end());

  Matches& m = work.matches;
  m.count = static_cast<int>(work.order.size());
  for (auto* column : {&m.from_x, &m.from_y, &m.to_x, &m.to_y, &m.zoom, &m.turn_cos, &m.turn_sin,
                       &m.photo, &m.weight})
    column->assign((m.count + 7) / 8 * 8, 0.0f);
  m.query.resize(m.count);
  m.keypoint.resize(m.count);
  const size_t first = static_cast<size_t>(library.place_blocks[place]) * kBlock;
  for (int i = 0; i < m.count; ++i) {
    const int query = m.query[i] = static_cast<int32_t>(work.order[i] & 0xffffffff);
    const int keypoint = m.keypoint[i] = work.nearest[query];
    const Keypoint& seen = work.keypoints[query];
    const uint32_t pose = library.poses[first + keypoint];
    m.from_x[i] = static_cast<float>(pose & 1023) * 1.25f - 320;
    m.from_y[i] = static_cast<float>(pose >> 10 & 1023) * 1.25f - 320;
    m.to_x[i] = seen.x;
    m.to_y[i] = seen.y;
    m.zoom[i] = seen.sigma / (0.5f * kPowersOfTwo[(pose >> 20 & 63) * (kOctaveSteps / 8)]);
    const int turn = static_cast<int>(seen.angle / kRadiansPerStep + 0.5f) -
                     static_cast<int>(pose >> 26) * (kTurn / 64);
    m.turn_cos[i] = cosine(turn);
    m.turn_sin[i] = sine(turn);
    m.photo[i] = library.photos[first + keypoint];
    m.weight[i] = 2 - 2 * static_cast<float>(work.order[i] >> 32) / kWhole;
  }
}

}  // namespace

void add_queries(Workspace& work, const int8_t* projected, size_t count) {
  for (size_t n = 0; n < count; ++n, projected += kDimensions) {
    Query& query = work.queries.emplace_back();
    int base = 0;
    for (int i = 0; i < kDimensions; ++i) base += projected[i] * (projected[i] + 120);
    query.base = static_cast<int16_t>(base >> 4);
    for (int pair = 0; pair < kDimensions / 2; ++pair) {
      uint16_t both;
      std::memcpy(&both, projected + 2 * pair, sizeof both);
      const uint32_t twice = both * 0x10001u;
      std::memcpy(query.weights + 4 * pair, &twice, sizeof twice);
    }
  }
}

void describe_queries(const Kernels& kernels, Workspace& work, const Projection& projection,
                      int count, const Stop& stop) {
  // In short runs, so that little is left to project once the deadline has passed.
  constexpr size_t kRun = 32;
  const size_t wanted = std::clamp(count, 0, kMaxQueries);
  for (size_t first = work.queries.size(); first < wanted; first = work.queries.size()) {
    kernels.describe(work, static_cast<int>(std::min(first + kRun, wanted)), stop);
    const size_t ready = work.descriptors.size() / kSiftSize;
    if (ready <= first) return;
    int8_t projected[kRun * kDimensions];
    const size_t run = std::min(kRun, ready - first);
    kernels.project(projection, &work.descriptors[first * kSiftSize], run, projected);
    add_queries(work, projected, run);
  }
}

bool find_rivals(const Kernels& kernels, Workspace& work, const Tree& background, int keypoints,
                 int margin, const Stop& stop) {
  const int first = static_cast<int>(work.rival.size());
  const int end = std::min(keypoints, static_cast<int>(work.queries.size()));
  if (end <= first) return true;
  work.nearest_distance.assign(end, kLength * kLength / 8);  // that of a right angle
  work.nearest.resize(end);
  if (!kernels.search(work, background, first, end, margin, stop)) return false;
  work.rival.insert(work.rival.end(), work.nearest_distance.begin() + first,
                    work.nearest_distance.end());
  return true;
}

bool verify(const Kernels& kernels, Workspace& work, const Library& library, int place,
            int keypoints, int margin, Verdict& verdict, const Stop& stop) {
  verdict = {};
  const int end = std::clamp(keypoints, 0, static_cast<int>(work.rival.size()));
  work.nearest.assign(end, -1);
  work.nearest_distance.resize(end);
  for (int query = 0; query < end; ++query)
    work.nearest_distance[query] = static_cast<int16_t>(worst_distance(work.rival[query]));
  if (!kernels.search(work, library.tree(place), 0, end, margin, stop)) return false;
  collect_matches(work, library, place);
  return kernels.fit(work, library, place, verdict, stop);
}

}  // namespace placeprint
