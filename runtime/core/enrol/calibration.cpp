#include "enrol/calibration.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr size_t kPhotos = 3;
// About the middle of the picture: from further off, to one side and a little askew.
constexpr Warp kCareless{{1.9f, 0.15f, 0, -0.15f, 1.6f, 0, 0.0008f, 0, 1}};

// The grey pixels of a careless view, row by row.
std::vector<uint8_t> careless_view(const Kernels& kernels, const Frame& frame,
                                   const FramePlan& plan) {
  const FramePlan source{plan.width * 2 / 3 + 2, plan.height * 2 / 3 + 2, kMaxRows};
  const float x = static_cast<float>(plan.width) / 2, y = static_cast<float>(plan.height) / 2;
  Workspace original, view;
  kernels.shrink(original, frame, source, {});
  kernels.resample(view, original.picture,
                   Warp::resizing(plan.width, plan.height, source.width, source.height) *
                       Warp::plain(1, x, 1, y) * kCareless * Warp::plain(1, -x, 1, -y),
                   plan, {});
  std::vector<uint8_t> pixels;
  for (int row = 0; row < plan.height; ++row)
    for (int column = 0; column < plan.width; ++column)
      pixels.push_back(static_cast<uint8_t>(view.picture.row(row)[column] >> kPixelBits));
  return pixels;
}

float careless_score(Session& session, int32_t place, const Frame& frame) {
  const Settings& settings = session.model().settings;
  const FramePlan plan =
      working_size(frame.width, frame.height, settings.side, settings.enlargement);
  const std::vector<uint8_t> pixels = careless_view(session.kernels(), frame, plan);
  const Frame view{pixels.data(), plan.width, plan.height, 1, plan.width, 1, 0};
  // Asking for certainty keeps the ladder from stopping at the first pass that is good enough.
  const pp_result& found =
      session.recognize({view, plan.width, plan.height, INFINITY, 1, {&place, 1, nullptr, true}});
  return found.candidate_count > 0 ? found.candidates[0].score : 0;
}

void note(std::vector<int32_t>& places, int32_t place) {
  if (std::find(places.begin(), places.end(), place) == places.end()) places.push_back(place);
}

}  // namespace

Calibration::Calibration(const Model& model, const Kernels& kernels, int place,
                         const std::vector<Request>& photos) {
  const double threshold = model.settings.threshold;
  std::vector<int32_t> others;
  for (int other = 0; other < model.places(); ++other)
    if (other != place) others.push_back(other);
  others.reserve(1);
  Session session(model, {}, kernels);
  for (size_t i = 0; i < photos.size(); i += (photos.size() + kPhotos - 1) / kPhotos) {
    quality = std::max(quality, careless_score(session, place, photos[i].frame));
    Request request = photos[i];
    request.budget_ms = INFINITY, request.min_confidence = model.settings.min_confidence;
    Request without = request;
    without.scope = {others.data(), static_cast<int>(others.size()), nullptr, true};
    session.recognize(without);
    const std::vector<int32_t> mistaken = session.taken_for();
    std::vector<int32_t> tied;
    if (!mistaken.empty() && session.recognize(request).reason == PP_AMBIGUOUS)
      tied = session.taken_for();
    tied.erase(std::remove(tied.begin(), tied.end(), place), tied.end());
    for (const std::vector<int32_t>& some : {mistaken, tied})
      for (const int32_t other : some) note(alike, other);
    // A twin ties with every photo. A neighbour only shares a view.
    const auto told_apart = [&](int32_t other) {
      return !std::count(tied.begin(), tied.end(), other);
    };
    if (i == 0) twins = tied;
    twins.erase(std::remove_if(twins.begin(), twins.end(), told_apart), twins.end());
  }
  plain = quality < kWeakScore * threshold;
}

}  // namespace placeprint
