#include "enrol/views.h"

#include <algorithm>

#include "budget/plan.h"
#include "data/traits.h"
#include "features/print.h"
#include "features/queries.h"
#include "verify/edges.h"

namespace placeprint {
namespace {

constexpr double kEnlargement = 2.5;
constexpr size_t kKept[kKinds] = {1400, 320, 600};

// A view from aside is the photo squeezed. Each has its zoom across and down, how much darker its
// middle tones are, how often it is blurred, and the keypoints of each kind that it gives.
constexpr struct {
  double across, down;
  float darker;
  int blurs;
  int keypoints[kKinds];
} kViews[] = {{1, 1, 0, 0, {1200, 250, 600}},       {0.62, 0.62, 0.8f, 1, {600, 250, 400}},
              {0.7, 0.92, -0.7f, 2, {600, 200, 0}}, {0.42, 0.42, -0.7f, 1, {400, 150, 0}},
              {0.78, 0.58, 0, 1, {500, 0, 0}},      {0.38, 0.68, 0.5f, 0, {400, 0, 0}},
              {1.25, 1.25, 0.8f, 2, {700, 0, 0}},   {0.27, 0.27, 0, 0, {200, 0, 0}},
              {0.92, 0.85, 0.4f, 4, {600, 0, 0}}};

// By 1 2 1, across and down. The edge stays as it is.
void blur(const Plane& picture) {
  std::vector<int16_t> above(picture.row(0), picture.row(1)), blended(picture.width);
  for (int y = 1; y + 1 < picture.height; ++y) {
    int16_t* row = picture.row(y);
    const int16_t* below = picture.row(y + 1);
    const int width = picture.width;
    for (int x = 0; x < width; ++x)
      blended[x] = static_cast<int16_t>((above[x] + 2 * row[x] + below[x] + 2) >> 2);
    std::copy_n(row, width, above.begin());
    for (int x = 1; x + 1 < width; ++x)
      row[x] = static_cast<int16_t>((blended[x - 1] + 2 * blended[x] + blended[x + 1] + 2) >> 2);
  }
}

// Black and white stay as they are. At 1, each tone is squared.
void darken(const Plane& picture, float darker) {
  constexpr float kWhite = 255 << kPixelBits;
  for (int16_t* at = picture.pixels; at < picture.row(picture.height); ++at)
    *at = static_cast<int16_t>(*at * (1 - darker + darker / kWhite * *at));
}

// Describes the workspace's extrema, and merges them with those of the photo's earlier views.
void gather(const Kernels& kernels, Workspace& work, int angle, int count, const Warp& to_photo,
            KeypointSet& gathered) {
  set_aspect(work, {angle});
  kernels.describe(work, count, {});
  KeypointSet found{kSiftSize, {}, work.descriptors};
  for (const Keypoint& keypoint : work.keypoints)
    found.points.push_back({carried(keypoint, to_photo), 1, 0});
  gathered.merge(found, 0);
}

void mark_print(const PrintMap& print, KeypointSet& set) {
  const auto cell = [](float position, int cells) {
    return std::clamp(static_cast<int>(position) / PrintMap::kCell, 0, cells - 1);
  };
  for (Sighted& point : set.points)
    if (print.cells[cell(point.at.y, print.rows) * print.columns + cell(point.at.x, print.columns)])
      point.traits = Traits::kPrinted;
}

}  // namespace

TaughtPhoto describe_views(const Kernels& kernels, Workspace& work, const Frame& frame,
                           int extractor) {
  const FramePlan whole = working_size(frame.width, frame.height, kTaughtSide, kEnlargement);
  TaughtPhoto photo{{static_cast<int16_t>(whole.width), static_cast<int16_t>(whole.height)}, {}};
  for (const auto& view : kViews) {
    const FramePlan plan{std::max(static_cast<int>(whole.width * view.across + 0.5), 1),
                         std::max(static_cast<int>(whole.height * view.down + 0.5), 1), kMaxRows};
    const Warp to_photo = Warp::resizing(plan.width, plan.height, whole.width, whole.height);
    const auto take = [&](Kind kind, int angle) {
      gather(kernels, work, angle, view.keypoints[kind], to_photo, photo.keypoints[kind]);
    };
    kernels.shrink(work, frame, plan, {});
    darken(work.picture, view.darker);
    for (int i = 0; i < view.blurs; ++i) blur(work.picture);
    // Extractor 1 goes first, since extractor 2 brightens the picture.
    if (extractor == 1 && view.keypoints[kExtractor1] > 0) {
      kernels.detect(work, Octaves::kChained, {});
      take(kExtractor1, Aspect::kOwnAngle);
    }
    kernels.detect(work, Octaves::kCoarse, {});
    kernels.detect(work, Octaves::kFinest, {});
    if (&view == kViews) photo.edge_map = EdgeComparer().map_of(kernels, work);
    take(kUpright, 0);
    take(kOwnAngles, Aspect::kOwnAngle);
  }
  kernels.shrink(work, frame, whole, {});
  const PrintMap print(work.picture);
  for (int kind = 0; kind < kKinds; ++kind) {
    photo.keypoints[kind] = photo.keypoints[kind].best(kKept[kind]);
    mark_print(print, photo.keypoints[kind]);
  }
  return photo;
}

}  // namespace placeprint
