#include "enrol/views.h"

#include <algorithm>

#include "budget/plan.h"
#include "data/traits.h"
#include "enrol/synthetic.h"
#include "features/print.h"
#include "features/queries.h"
#include "shortlist/cells.h"
#include "verify/edges.h"

namespace placeprint {
namespace {

constexpr int kPhotoKeypoints[kKinds] = {1200, 250, 600}, kViewKeypoints[kKinds] = {600, 250, 400};
constexpr size_t kDetailKeypoints = 1400;
constexpr float kFinestSigma = 1.8f;  // of the working picture's own keypoints
constexpr double kEnlargement = 2.5;
constexpr size_t kTaughtKeypoints[kKinds] = {1300, 300, 600};

void detect_upright(const Kernels& kernels, Workspace& work) {
  kernels.detect(work, Octaves::kCoarse, {});
  kernels.detect(work, Octaves::kFinest, {});
}

}  // namespace

PhotoViews::PhotoViews(const Kernels& kernels, Workspace& work, const Frame& frame,
                       const FramePlan& size, int count, uint64_t seed, int extractor,
                       bool with_details) {
  kernels.shrink(work, frame, size, {});
  const PrintMap print(work.picture);
  const float width = static_cast<float>(size.width), height = static_cast<float>(size.height);
  // Describes the workspace's extrema. Those within `margin` sigmas of the photo's edge are
  // dropped.
  const auto described = [&](int angle, int keypoints, const Warp& to_photo, float margin) {
    set_aspect(work, {angle});
    kernels.describe(work, keypoints, {});
    KeypointSet found;
    for (size_t i = 0; i < work.keypoints.size(); ++i) {
      const Keypoint at = carried(work.keypoints[i], to_photo);
      if (!(std::min({at.x, at.y, width - at.x, height - at.y}) > margin * at.sigma)) continue;
      const bool printed =
          print.cells[std::min(static_cast<int>(at.y) / PrintMap::kCell, print.rows - 1) *
                          print.columns +
                      std::min(static_cast<int>(at.x) / PrintMap::kCell, print.columns - 1)];
      found.add({at, 1, static_cast<uint8_t>(printed * Traits::kPrinted)},
                &work.descriptors[i * kSiftSize]);
    }
    return found;
  };

  ViewMaker maker(kernels, frame, size, seed);
  for (int view = 0; view <= count; ++view) {
    if (view > 0) {
      const Frame made = maker.training_view();
      kernels.shrink(work, made, {made.width, made.height, kMaxRows}, {});
    }
    const auto take = [&](Kind kind, int angle) {
      views[kind].push_back(
          view > 0 ? described(angle, kViewKeypoints[kind], maker.to_photo, 2)
                   : described(angle, kPhotoKeypoints[kind], Warp::plain(1, 0, 1, 0), 0));
    };
    // Extractor 1 goes first, since extractor 2 brightens the picture.
    if (extractor == 1)
      kernels.detect(work, Octaves::kChained, {}), take(kExtractor1, Aspect::kOwnAngle);
    detect_upright(kernels, work);
    if (view == 0 && !work.octaves.empty()) edge_map = EdgeComparer().map_of(kernels, work);
    take(kUpright, 0);
    take(kOwnAngles, Aspect::kOwnAngle);
  }

  const FramePlan twice{2 * size.width, 2 * size.height, kMaxRows};
  if (!with_details || frame.width < twice.width - 2) return;
  kernels.shrink(work, frame, twice, {});
  detect_upright(kernels, work);
  const KeypointSet all =
      described(0, 3 * kDetailKeypoints,
                Warp::resizing(twice.width, twice.height, size.width, size.height), 0);
  for (size_t i = 0; i < all.size() && details.size() < kDetailKeypoints; ++i)
    if (all.points[i].at.sigma < kFinestSigma) details.add(all.points[i], all.descriptor(i));
}

TaughtPhoto describe_taught(const Kernels& kernels, Workspace& work, const Frame& frame,
                            int extractor, const Network& network) {
  const FramePlan size = working_size(frame.width, frame.height, kTaughtSide, kEnlargement);
  const PhotoViews found(kernels, work, frame, size, kTrainingViews, 0, extractor, false);
  TaughtPhoto photo{
      {static_cast<int16_t>(size.width), static_cast<int16_t>(size.height)}, {}, found.edge_map};
  for (int kind = 0; kind < kKinds; ++kind)
    photo.keypoints[kind] = merged_views(found.views[kind]).best(kTaughtKeypoints[kind]);
  if (!network) return photo;
  kernels.shrink(work, frame, size, {});
  photo.cells = Cells().stored(kernels, network, work.picture), photo.network = network.checksum;
  return photo;
}

Span<uint16_t> TaughtPhoto::cells_for(const Network& own) const {
  const bool same = own && own.checksum == network && StoredCells::fits(own, cells.size());
  return same ? span_of(cells) : Span<uint16_t>{};
}

}  // namespace placeprint
