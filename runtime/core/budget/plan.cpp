#include "budget/plan.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

// The safety factor on a plan's expected time. A rung that is stopped part-way gives nothing.
constexpr double kHeadroom = 1.15;

// The network, and matching one photo's cells, run on the same products as the shortlist does. They
// take as long as so many of its units.
constexpr double kNetworkUnits = 4000, kMatchingUnits = 250;

// The reductions that are tried, mildest first: the share of the picture's side, the share of the
// rung's keypoints and places, and the frame rows that are read for each row of the picture.
constexpr struct {
  double side, work;
  int rows;
} kShares[] = {{1, 1, kMaxRows}, {1, 1, 2},       {0.8, 0.8, 2},  {0.65, 0.65, 2}, {0.5, 0.55, 2},
               {0.4, 0.45, 2},   {0.35, 0.35, 1}, {0.3, 0.25, 1}, {0.25, 0.2, 1}};

int share_of(double share, int count) { return static_cast<int>(std::ceil(share * count)); }

double step_ms(const Step& step, const Rung& rung, const Frame& frame, const Progress& progress,
               int places, const Stages& costs) {
  Stages units{};
  if (progress.picture.width == 0) {
    units[PP_SHRINK] = shrink_units(frame, step.picture);
    units[PP_DETECT] = detect_units(step.picture, Octaves::kCoarse);
  }
  if (rung.guided) units[PP_DETECT] += 2 * units[PP_DETECT] + 1e5;
  if (!rung.coarse && !progress.fine)
    units[PP_DETECT] += detect_units(step.picture, Octaves::kFinest);
  const bool choice = rung.aspects.size() > 1;
  const double trials = choice ? static_cast<double>(rung.aspects.size()) + 1 : 0;
  const int added = std::max(step.keypoints - progress.described, 0);
  units[PP_DESCRIBE] = added + trials * step.trial_keypoints / 2;
  units[PP_SHORTLIST] =
      shortlist_units(added, places) + trials * shortlist_units(step.trial_keypoints, places);
  units[PP_VERIFY] = verify_units(added, step, rung);
  double ms = 0;
  for (size_t stage = 0; stage < units.size(); ++stage) ms += units[stage] * costs[stage];
  return ms;
}

}  // namespace

FramePlan working_size(int width, int height, double side, double enlargement) {
  const double ratio = side / std::max(width, height);
  const double zoom = std::min({ratio, std::max(std::sqrt(ratio), 0.625 * ratio), enlargement});
  return {std::max(1, static_cast<int>(width * zoom + 0.5)),
          std::max(1, static_cast<int>(height * zoom + 0.5)), kMaxRows};
}

double shrink_units(const Frame& given, const FramePlan& picture) {
  const AsStored stored(given);
  const Frame& frame = stored.frame;
  const auto [width, height] = stored.transposed ? std::pair(picture.height, picture.width)
                                                 : std::pair(picture.width, picture.height);
  const RowLayout layout(frame);
  const double pixel = layout.in_place ? layout.pixel * layout.planes : 20 * frame.channels;
  const double rows = std::min(frame.height + height, height * picture.rows);
  const int passes = (width != frame.width || pixel > 1) + (stored.transposed || stored.reversed);
  return rows * frame.width * pixel + 12.0 * passes * width * height;
}

double detect_units(const FramePlan& picture, Octaves octaves) {
  const double share = octaves == Octaves::kCoarse ? 0.3 : octaves == Octaves::kFinest ? 0.7 : 1;
  return share * picture.width * picture.height;
}

double shortlist_units(int new_keypoints, int places) { return new_keypoints + 60 + 0.1 * places; }

double verify_units(int new_keypoints, const Step& step, const Rung& rung) {
  const double screening = 0.6 * std::min(step.keypoints, rung.trial_keypoints) * step.screened;
  return 1.5 * new_keypoints + (step.keypoints + 40 + 2 * rung.probes) * step.places + screening;
}

std::optional<Step> plan_rung(const Rung& rung, const Frame& frame, const Progress& progress,
                              int places, const Settings& settings, const Stages& costs,
                              double time_ms) {
  if (rung.network) {
    const Step step{progress.picture, 0, progress.described, rung.screened, rung.places, 0};
    const double units = kNetworkUnits + kMatchingUnits * rung.screened + places / 2.0;
    const double ms = units * costs[PP_SHORTLIST] + verify_units(0, step, rung) * costs[PP_VERIFY];
    // The fine rung must follow it, and takes about as long.
    return 2 * ms * kHeadroom < time_ms ? std::optional(step) : std::nullopt;
  }
  const FramePlan whole =
      working_size(frame.width, frame.height, settings.side, settings.enlargement);
  const int described = std::min(progress.described, rung.keypoints);
  for (const auto& share : kShares) {
    Step step{progress.picture,
              share_of(share.work, rung.trial_keypoints),
              described + share_of(share.work, rung.keypoints - described),
              std::min(share_of(share.work, rung.screened), places),
              std::min({std::max(share_of(share.work, rung.places), 2), rung.places, places}),
              0};
    if (step.screened <= step.places) step.screened = 0;
    if (share.work < 1) step.cut |= 1 << PP_CUT_KEYPOINTS;
    if (std::max(step.screened, step.places) <
        std::min(std::max(rung.screened, rung.places), places))
      step.cut |= 1 << PP_CUT_PLACES;
    if (progress.picture.width == 0) {
      step.picture =
          working_size(frame.width, frame.height, share.side * settings.side, settings.enlargement);
      step.picture.rows = share.rows;
      if (step.picture.width != whole.width ||
          (share.rows < kMaxRows && share.rows * whole.height < frame.height))
        step.cut |= 1 << PP_CUT_RESOLUTION;
    }
    if (step_ms(step, rung, frame, progress, places, costs) * kHeadroom < time_ms) return step;
  }
  return std::nullopt;
}

}  // namespace placeprint
