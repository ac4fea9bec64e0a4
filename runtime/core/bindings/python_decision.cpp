// The scorer and what it is given, for the trainer, the exporter, the fit and the tests.
#include "bindings/python_model.h"
#include "budget/plan.h"
#include "decide/decision.h"

namespace placeprint {
namespace {

using Rows = In<float, nb::shape<-1, measured::kCount>>;

Measurements row_of(const Rows& rows, size_t row) {
  Measurements own;
  std::copy_n(rows.data() + row * own.size(), own.size(), own.begin());
  return own;
}

Out<float> log_odds(const OpenModel& model, const Rows& rows) {
  Out<float> odds = allocate<float>({rows.shape(0)});
  for (size_t row = 0; row < rows.shape(0); ++row)
    odds.data()[row] = model.model->scorer->log_odds(row_of(rows, row));
  return odds;
}

// For the tests: the decision on upright strips of a 640 x 480 frame, each with its place, its
// evidence, and the middle and the width of the strip.
nb::tuple decide_on(const OpenModel& model,
                    const std::vector<std::tuple<int, float, float, float>>& strips, double least) {
  if (strips.empty()) require("there are no candidates");
  std::vector<Candidate> candidates;
  for (const auto& [place, evidence, x, width] : strips) {
    Candidate& own = candidates.emplace_back(Candidate{place, 0, evidence});
    own.measurements[measured::evidence] = evidence;
    own.inliers.count = evidence > 0;
    own.centre = {x, 240}, own.spread = {width / 3.5f, 100};
    for (int i = 0; i < 4; ++i)
      own.outline[i] = {x + (i % 3 ? width : -width) / 2, i < 2 ? 40.0f : 440.0f};
  }
  score_candidates(*model.model, candidates);
  const Decision decision = decide(*model.model, candidates, {320, 240}, least);
  nb::list places;
  for (const Candidate& candidate : candidates) places.append(candidate.place);
  return nb::make_tuple(pp_reason_name(decision.reason), places, decision.confidence);
}

// For the tests: a rung's width, keypoints and places on a 640 x 480 frame, if there is time for
// it.
std::optional<std::tuple<int, int, int>> plan_of(const OpenModel& model, size_t rung,
                                                 const Stages& costs, double time_ms) {
  const Settings& settings = model.model->settings;
  const std::optional<Step> step =
      plan_rung(settings.rungs.at(rung), {nullptr, 640, 480, 1, 640, 1, 0}, {},
                model.model->places(), settings, costs, time_ms);
  if (!step) return std::nullopt;
  return std::tuple(step->picture.width, step->keypoints, std::max(step->screened, step->places));
}

}  // namespace

void bind_decision(nb::module_& m) {
  nb::dict trends;
  for (const auto& [name, trend] : measured::kMeanings) trends[name] = trend;
  m.attr("MEASUREMENTS") = trends;
  m.attr("MEASUREMENT_STEPS") = kMeasurementSteps;
  m.attr("LOG_ODDS_STEPS") = kLogOddsSteps;
  m.attr("SCORER") = nb::bytes(Scorer::standard_bytes().data, Scorer::standard_bytes().size);
  m.attr("SURE") = kSure;
  m.attr("LIKELY") = kLikely;
  m.attr("WEAK_SCORE") = kWeakScore;
  m.def("log_odds", log_odds);
  m.def("decide", decide_on);
  m.def("plan", plan_of);
  m.def("strangers_of", [](float mirrored, const std::vector<float>& gathered) {
    const Strangers own = strangers_of(mirrored, gathered);
    return std::tuple(own.mirrored, own.first, own.third);
  });
}

}  // namespace placeprint
