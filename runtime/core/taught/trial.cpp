#include "taught/trial.h"

#include <algorithm>
#include <cmath>

#include "engine/queries.h"
#include "model/bars.h"
#include "taught/studio.h"

namespace placeprint {
namespace {

constexpr size_t kPhotos = 3;
constexpr int kKeypoints = 600;
// About the middle of the picture: from further off, to one side and a little askew.
constexpr Warp kCareless{{1.9f, 0.15f, 0, -0.15f, 1.6f, 0, 0.0008f, 0, 1}};

float careless_score(const Model& model, const Kernels& kernels, int place, const Frame& frame) {
  const FramePlan plan =
      working_size(frame.width, frame.height, model.settings.side, model.settings.enlargement);
  const FramePlan source{plan.width * 2 / 3 + 2, plan.height * 2 / 3 + 2, kMaxRows};
  const float x = static_cast<float>(plan.width) / 2, y = static_cast<float>(plan.height) / 2;
  Workspace original;
  Studio studio{model, kernels, {}};
  Workspace& work = studio.work;
  kernels.shrink(original, frame, source, {});
  kernels.resample(work, original.picture,
                   Warp::resizing(plan.width, plan.height, source.width, source.height) *
                       Warp::plain(1, x, 1, y) * kCareless * Warp::plain(1, -x, 1, -y),
                   plan, {});
  kernels.detect(work, model.upright() ? Octaves::kCoarse : Octaves::kChained, {});
  if (model.upright()) kernels.detect(work, Octaves::kFinest, {});
  set_aspect(work, {model.upright() ? 0 : Aspect::kOwnAngle});
  describe_queries(kernels, work, model.projection, kKeypoints, {});
  return studio.evidence(model.library[place]) * static_cast<float>(model.settings.threshold) /
         model.bars[place];
}

void note(std::vector<int32_t>& places, int32_t place) {
  if (std::find(places.begin(), places.end(), place) == places.end()) places.push_back(place);
}

}  // namespace

Trial::Trial(const Model& model, const Kernels& kernels, int place,
             const std::vector<Request>& photos) {
  const double threshold = model.settings.threshold;
  std::vector<int32_t> others;
  for (int other = 0; other < model.places(); ++other)
    if (other != place) others.push_back(other);
  others.reserve(1);
  Session session(model, {}, kernels);
  for (size_t i = 0; i < photos.size(); i += (photos.size() + kPhotos - 1) / kPhotos) {
    quality = std::max(quality, careless_score(model, kernels, place, photos[i].frame));
    Request request = photos[i];
    request.budget_ms = INFINITY, request.min_confidence = model.settings.min_confidence;
    Request without = request;
    without.scope = {others.data(), static_cast<int>(others.size()), nullptr, true};
    const pp_result& strange = session.recognize(without);
    for (int n = 0; n < strange.candidate_count; ++n)
      if (strange.candidates[n].score >= kAlikeScore * threshold)
        note(alike, strange.candidates[n].place);
    if (strange.candidate_count == 0 || strange.candidates[0].score < threshold) continue;
    const pp_result& whole = session.recognize(request);
    for (int n = 0; whole.reason == PP_AMBIGUOUS && n < whole.candidate_count; ++n)
      if (const pp_candidate& rival = whole.candidates[n];
          rival.place != place && rival.score >= kTwinShare * whole.candidates[0].score)
        note(alike, rival.place), note(twins, rival.place);
  }
  plain = quality < kWeakScore * threshold;
}

}  // namespace placeprint
