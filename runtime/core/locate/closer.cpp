#include "locate/closer.h"

#include <algorithm>

#include "features/queries.h"
#include "verify/fit_measurements.h"

namespace placeprint {
namespace {

constexpr int kKeypoints = 600, kMargin = 20;  // as on the guided rung
constexpr float kEnlargement = 1.5f;           // of the frame's detail: more shows nothing new
constexpr float kResidual = 1.5f;              // pixels by which a flat place's inliers are off

}  // namespace

bool look_closer(const Model& model, const Kernels& kernels, const Levels& levels, size_t inliers,
                 Workspace& work, Placement& place, const Stop& stop) {
  const Warp to_picture = levels.from_frame * place.warp;
  const float zoom = to_picture.slope(place.seen.x, place.seen.y).zoom();
  const float scale = std::clamp(kEnlargement * zoom, 0.4f, 1.0f);
  const FramePlan plan{static_cast<int>(scale * place.edge.width()),
                       static_cast<int>(scale * place.edge.height()), kMaxRows};
  if (!model.upright() || std::min(plan.width, plan.height) < model.settings.least_side ||
      std::max(plan.width, plan.height) > model.settings.side)
    return false;
  const Warp to_photo = Warp::plain(1 / scale, 0, 1 / scale, 0);
  if (!kernels.resample(work, levels.planes[0], to_picture * to_photo, plan, stop) ||
      !kernels.detect(work, Octaves::kCoarse, stop) ||
      !kernels.detect(work, Octaves::kFinest, stop))
    return false;
  set_aspect(work, {});
  Fit fit;
  if (!describe_queries(kernels, work, model.projection, kKeypoints, stop) ||
      !find_rivals(kernels, work, model.background, kKeypoints, kMargin, stop) ||
      !match_place(kernels, work, model.library[place.place], kMaxQueries, kMargin, fit, stop))
    return false;
  return fit.photo == place.photo && work.kept.size() > inliers &&
         place.move_to(place.warp * to_photo * tightened(work, fit, kResidual));
}

}  // namespace placeprint
