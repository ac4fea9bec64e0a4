#include "decide/decision.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

using namespace measured;

// Two candidates are side by side if their inliers' centres are this far apart, in units of their
// summed standard deviations. Two places that touch give 1.7, and two candidates for the same part
// of the frame about 0.
constexpr float kApart = 1.2f;
constexpr float kMostLogOdds = 20;      // beyond it, a probability could round to 0 or 1
constexpr double kOddsAtThreshold = 9;  // a probability of 0.9

bool within(pp_point point, const Candidate& candidate) {
  for (int i = 0; i < 4; ++i) {
    const pp_point a = candidate.outline[(i + 3) % 4], b = candidate.outline[i];
    if (((b.x - a.x) * (point.y - a.y) < (b.y - a.y) * (point.x - a.x)) != candidate.mirrored)
      return false;
  }
  return true;
}

float squared_gap(pp_point a, pp_point b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

bool rivals(const Model& model, const Candidate& a, const Candidate& b) {
  return !model.links.same_scene(a.place, b.place) && !side_by_side(a, b);
}

bool twins(const Model& model, const Candidate& a, const Candidate& b) {
  const std::pair<int, int> pair = std::minmax(a.place, b.place);
  return std::find(model.twins.begin(), model.twins.end(), pair) != model.twins.end();
}

double odds_of(const Model& model, const Candidate& candidate, const Measurements& measurements) {
  if (candidate.inliers.count == 0) return 0;
  return exponential(std::clamp(model.scorer->log_odds(measurements), -kMostLogOdds, kMostLogOdds));
}

// Its probability in a model that has no other place.
double probability_alone(const Model& model, const Candidate& candidate) {
  Measurements alone = candidate.measurements;
  alone.forget_other_places();
  const double odds = odds_of(model, candidate, alone);
  return odds / (1 + odds);
}

void measure_against_rivals(const Model& model, Candidate& own,
                            const std::vector<Candidate>& candidates) {
  int others = 0;
  constexpr float kNoRival = 25;  // edge_replaced sums 5 x 5 cells
  // The rivals that lead by their matches, by their probes and by their edges.
  const Name leads[] = {plain_evidence, probes_agree, edge_agree};
  const Candidate* leaders[3] = {};
  bool unmapped = false;   // a rival was inspected, but has no edge map
  bool unmatched = false;  // a close rival was inspected, but the network has no opinion of it
  float least_replaced = kNoRival;
  float most = 0, first = 0, second = 0, most_cells = 0, most_agreeing = 0;
  for (const Candidate& other : candidates) {
    if (model.links.same_scene(own.place, other.place)) continue;
    ++others;
    second = std::max(second, std::min(first, other.evidence));
    first = std::max(first, other.evidence);
    if (side_by_side(own, other)) continue;
    most = std::max(most, other.evidence);
    most_cells = std::fmax(most_cells, other.measurements[cell_evidence]);
    most_agreeing = std::fmax(most_agreeing, other.measurements[cell_agree_all]);
    unmatched |= !std::isnan(other.measurements[probes]) && 2 * other.evidence > own.evidence &&
                 std::isnan(other.measurements[cell_evidence]);
    unmapped |=
        !std::isnan(other.measurements[probes]) && std::isnan(other.measurements[edge_agree]);
    if (other.measurements[edge_agree] > own.measurements[edge_agree] / 2)
      least_replaced = std::min(least_replaced, other.measurements[edge_replaced]);
    for (int i = 0; i < 3; ++i) {
      const auto rank = [&](const Candidate& c) {
        return std::pair(c.measurements[leads[i]], c.place);
      };
      if (!std::isnan(rank(other).first) && (!leaders[i] || rank(other) > rank(*leaders[i])))
        leaders[i] = &other;
    }
  }
  if (others == 0) return;
  Measurements& m = own.measurements;
  const auto of = [&](int leader, Name name, float otherwise) {
    return leaders[leader] != nullptr ? leaders[leader]->measurements[name] : otherwise;
  };
  m[rival_evidence] = own.evidence / (1 + most);
  m[rival_cell_evidence] = m[cell_evidence] / (1 + most_cells);
  m[rival_cell_agree] = m[cell_agree_all] - most_agreeing;
  if (unmatched) m[rival_cell_evidence] = m[rival_cell_agree] = m[cell_over_field] = NAN;
  m[rival_inliers] = m[inliers] / (1 + of(0, inliers, 0));
  m[rival_probes] = m[probes_agree] - of(1, probes_agree, 0);
  m[rival_misses] = of(1, probes_miss, 1) - m[probes_miss];
  m[rival_edge_agree] = m[edge_agree] - of(2, edge_agree, 0);
  const auto lead = [&](float theirs, float ours, float little) {
    return m[edge_exactness] * (theirs - ours) / (theirs + ours + little);
  };
  m[rival_edge_contradict] = lead(of(2, edge_contradict, 1), m[edge_contradict], 0.01f);
  m[rival_edge_replaced] = lead(least_replaced, m[edge_replaced], 1);
  if (unmapped) m[rival_edge_agree] = m[rival_edge_contradict] = m[rival_edge_replaced] = NAN;
  m[rival_field] = others > 1 ? own.evidence / (1 + second) : NAN;
}

// Whether a candidate is named, or ties with a rival. The candidates are in order, best first.
pp_reason reason_for(const Model& model, const std::vector<Candidate>& candidates,
                     const Candidate& own, double min_confidence) {
  const auto rival =
      std::find_if(candidates.begin(), candidates.end(),
                   [&](const Candidate& other) { return rivals(model, own, other); });
  const double against = rival != candidates.end() ? rival->probability : 0;
  if (own.probability >= min_confidence && own.probability > against) return PP_MATCHED;
  const double clear = std::max(min_confidence, model.settings.min_confidence);
  const bool tied = own.probability < clear * (own.probability + against) &&
                    probability_alone(model, own) >= min_confidence &&
                    probability_alone(model, *rival) >= min_confidence;
  return tied ? PP_AMBIGUOUS : PP_UNKNOWN;
}

// If several places are named or tied side by side, the most central one is the frame's result.
size_t most_central(const Model& model, const std::vector<Candidate>& candidates, pp_point middle,
                    double least) {
  size_t best = 0;
  for (size_t i = 1; i < candidates.size(); ++i) {
    const Candidate& own = candidates[i];
    if (squared_gap(own.centre, middle) < squared_gap(candidates[best].centre, middle) &&
        std::none_of(&candidates[0], &own,
                     [&](const Candidate& better) { return rivals(model, better, own); }) &&
        reason_for(model, candidates, own, least) != PP_UNKNOWN)
      best = i;
  }
  return best;
}

}  // namespace

bool side_by_side(const Candidate& a, const Candidate& b) {
  const bool apart = std::fabs(a.centre.x - b.centre.x) > kApart * (a.spread.x + b.spread.x) ||
                     std::fabs(a.centre.y - b.centre.y) > kApart * (a.spread.y + b.spread.y);
  return apart && !(within(a.centre, b) && within(b.centre, a));
}

void score_candidates(const Model& model, std::vector<Candidate>& candidates) {
  std::vector<double> odds;
  for (Candidate& candidate : candidates) {
    measure_against_rivals(model, candidate, candidates);
    odds.push_back(odds_of(model, candidate, candidate.measurements));
  }
  // At most one of several rivals is right. A twin counts as being just as likely.
  for (size_t i = 0; i < candidates.size(); ++i) {
    double all = 1 + odds[i];
    for (size_t j = 0; j < candidates.size(); ++j)
      if (rivals(model, candidates[i], candidates[j]))
        all += twins(model, candidates[i], candidates[j]) ? std::max(odds[i], odds[j]) : odds[j];
    const double p = candidates[i].probability = odds[i] / all;
    candidates[i].score =
        static_cast<float>(model.settings.threshold * std::sqrt(p / (1 - p) / kOddsAtThreshold));
  }
}

double probability_of(const Model& model, float score) {
  const double root = score / model.settings.threshold;
  return root > 0 ? 1 - 1 / (1 + kOddsAtThreshold * root * root) : 0;
}

std::vector<int32_t> taken_for(const Model& model, const std::vector<Candidate>& candidates,
                               pp_reason reason) {
  if (reason == PP_MATCHED) return {candidates[0].place};
  std::vector<int32_t> places;
  for (const Candidate& candidate : candidates)
    if (reason == PP_AMBIGUOUS &&
        probability_alone(model, candidate) >= model.settings.min_confidence)
      places.push_back(candidate.place);
  return places;
}

Decision decide(const Model& model, std::vector<Candidate>& candidates, pp_point middle,
                double min_confidence) {
  std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
    return std::tuple(a.probability, a.evidence, b.place) >
           std::tuple(b.probability, b.evidence, a.place);
  });
  const double named = std::max(min_confidence, model.settings.min_confidence);
  const auto chosen = candidates.begin() + most_central(model, candidates, middle, named);
  std::rotate(candidates.begin(), chosen, chosen + 1);
  const Candidate& best = candidates[0];
  return {reason_for(model, candidates, best, min_confidence), best.probability,
          best.inliers.count > 0 && within(middle, best)};
}

}  // namespace placeprint
