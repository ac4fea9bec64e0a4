#include "verify/cell_matcher.h"

#include <algorithm>
#include <cmath>

#include "data/signatures.h"

namespace placeprint {
namespace {

using namespace measured;

// The nearest of some hundred cells of another scene has about this cosine.
constexpr float kChanceCosine = 0.45f;
constexpr float kRightAngle = kCellLength * kCellLength / 8;  // as a distance
constexpr size_t kMostMatches = 160, kField = 3;
constexpr int kBestMatches = 24;

float beyond_chance(float cosine) {
  return std::max(cosine - kChanceCosine, 0.0f) / (1 - kChanceCosine);
}

}  // namespace

bool CellMatcher::describe(Pass& pass, const Stop& stop) {
  if (!cells_.describe(kernels_, model_.network, pass.work.picture, stop) ||
      !cells_.sign(kernels_, model_.network, model_.settings.assignments, stop))
    return false;
  pass_ = cells_.queries().size > 0 ? &pass : nullptr;
  return true;
}

float CellMatcher::similarity(const StoredCells& stored) const {
  const int32_t sum =
      kernels_.compare(cells_.signature.data(), stored.signature(), model_.network.codebook.words);
  return static_cast<float>(sum / kFullWord) /
         std::sqrt(static_cast<float>(1 + cells_.held * stored.held()));
}

bool CellMatcher::screen(const PlaceSet& among, int count, const Stop& stop) {
  ranked_.clear();
  for (int place = 0, compared = 0; place < model_.places(); ++place) {
    if (!among.empty() && !among[place]) continue;
    const Stored own = model_.library[place];
    for (int photo = 0; photo < own.photo_count; ++photo) {
      if (++compared % 128 == 0 && stop.reached()) return false;
      if (const StoredCells stored(model_.network, own.cells(photo)); stored.count() > 0)
        ranked_.emplace_back(-similarity(stored), place, photo);
    }
  }
  // A place of many photos leaves room for others.
  const auto end = ranked_.begin() + std::min<ptrdiff_t>(ranked_.size(), 8 * count);
  std::partial_sort(ranked_.begin(), end, ranked_.end());
  for (auto next = ranked_.begin(); next != end && count > 0; ++next) {
    const auto same_place = [&](const auto& other) {
      return model_.links.same_scene(std::get<1>(other), std::get<1>(*next));
    };
    if (std::count_if(ranked_.begin(), next, same_place) >= 3) continue;
    if (!match(std::get<1>(*next), std::get<2>(*next), stop)) return false;
    --count;
  }
  return true;
}

// Cells have no scale or angle of their own, so each match starts from the two pictures' sizes.
void CellMatcher::collect(const StoredCells& stored, const int16_t* size, int photo, Matches& m) {
  CellMatch found[kStoredCells];
  stored.unpack(codes_);
  kernels_.mutual_nearest(cells_.queries(), codes_, stored.count(), found);
  std::vector<uint32_t> order;
  for (int cell = 0; cell < stored.count(); ++cell)
    if (found[cell].mutual && found[cell].distance < (1 - kChanceCosine) * kRightAngle)
      order.push_back(static_cast<uint32_t>(std::max<int>(found[cell].distance, 0) << 16 | cell));
  std::sort(order.begin(), order.end());
  m.resize(static_cast<int>(std::min(order.size(), kMostMatches)));
  const Plane& picture = pass_->work.picture;
  const float zoom = std::sqrt(static_cast<float>(picture.width * picture.height) /
                               static_cast<float>(size[0] * size[1]));
  for (int i = 0; i < m.count; ++i) {
    const int cell = m.keypoint[i] = order[i] & 0xffff;
    const pp_point from = stored.position(cell, size),
                   to = cells_.position(m.query[i] = found[cell].query);
    m.from_x[i] = from.x, m.from_y[i] = from.y, m.to_x[i] = to.x, m.to_y[i] = to.y;
    m.zoom[i] = zoom, m.turn_cos[i] = 1, m.photo[i] = static_cast<float>(photo);
    m.weight[i] = 2 * beyond_chance(1 - found[cell].distance / kRightAngle);
  }
}

bool CellMatcher::match(int place, int photo, const Stop& stop) {
  const StoredCells stored = cells_of(place, photo);
  if (stored.count() == 0 || std::any_of(fits_.begin(), fits_.end(), [&](const CellFit& one) {
        return one.place == place && one.fit.photo == photo;
      }))
    return true;
  if (stop.reached()) return false;
  Workspace& work = pass_->work;
  CellFit own{place, {}, {}, {}};
  collect(stored, model_.library[place].photo_sizes + 2 * photo, photo, work.matches);
  if (!kernels_.fit(work, stored.count(), own.fit, stop)) return false;
  own.fit.photo = photo, own.matches = work.matches, own.kept = work.kept;
  own.measurements[cell_similarity] = 100 * similarity(stored);
  measure(own, stored.count());
  fits_.push_back(std::move(own));
  return true;
}

void CellMatcher::measure(CellFit& own, int stored) {
  const Matches& m = own.matches;
  Measurements& out = own.measurements;
  float all = 0, best = 1e-6f, fitted = 0, best_fitted = 0;
  for (int i = 0; i < m.count; ++i) all += m.weight[i], best += i < kBestMatches ? m.weight[i] : 0;
  std::vector<pp_point> points;
  for (const int i : own.kept) {
    fitted += m.weight[i], best_fitted += i < kBestMatches ? m.weight[i] : 0;
    points.push_back({m.from_x[i], m.from_y[i]});
  }
  out[cells] = static_cast<float>(stored);
  out[cell_evidence] = own.fit.evidence;
  out[cell_inliers] = static_cast<float>(points.size());
  out[cell_best_matches] = best_fitted / best;
  out[cell_over_strays] = own.fit.evidence / (5 + all - fitted);
  if (points.empty()) return;
  pp_point centre, deviation;
  spread_of(span_of(points), centre, deviation);
  const int16_t* size = model_.library[own.place].photo_sizes + 2 * own.fit.photo;
  out[cell_likeness] = fitted / out[cell_inliers];
  out[cell_spread] = std::sqrt(deviation.x / size[0] * deviation.y / size[1]);
}

CellMatcher::Agreement CellMatcher::agreement(int place, int photo, const Warp& warp) {
  const StoredCells stored = cells_of(place, photo);
  const CellField& field = cells_.field;
  const Warp to_field = cells_.to_picture.inverse() * warp;
  const int16_t* size = model_.library[place].photo_sizes + 2 * photo;
  stored.unpack(codes_);
  float total = 0, missed = 0, count = 0;
  for (int cell = 0; cell < stored.count(); ++cell) {
    const pp_point from = stored.position(cell, size), at = to_field.apply(from.x, from.y);
    if (!(warp.depth(from.x, from.y) > 0.2f && at.x >= 0 && at.y >= 0 &&
          at.x < float(field.columns - 1) && at.y < float(field.rows - 1)))
      continue;
    // The pose is rough, so the best of the four cells around counts.
    int8_t own[kDimensions];
    read_codes(codes_, cell, own);
    const int corner = static_cast<int>(at.y) * field.columns + static_cast<int>(at.x);
    int most = 0;
    for (const int near :
         {corner, corner + 1, corner + field.columns, corner + field.columns + 1}) {
      const int8_t* seen = &field.descriptors[near * kDimensions];
      int product = 0;
      for (int i = 0; i < kDimensions; ++i) product += own[i] * seen[i];
      most = std::max(most, product);
    }
    const float cosine = static_cast<float>(most) / (kCellLength * kCellLength);
    total += beyond_chance(cosine), missed += cosine < kChanceCosine, ++count;
  }
  const float all = static_cast<float>(std::max(stored.count(), 1));
  return {total / (count + 10), total / all, (missed + 5) / (count + 10), count / all};
}

const CellFit* CellMatcher::best_of(int place) const {
  const CellFit* best = nullptr;
  for (const CellFit& one : fits_)
    if (one.place == place && (best == nullptr || one.fit.evidence > best->fit.evidence))
      best = &one;
  return best;
}

std::vector<CellFit*> CellMatcher::leading(size_t count) {
  std::vector<CellFit*> best;
  for (CellFit& one : fits_)
    if (&one == best_of(one.place) && !one.kept.empty())
      best.insert(
          std::find_if(best.begin(), best.end(),
                       [&](CellFit* other) { return other->fit.evidence < one.fit.evidence; }),
          &one);
  best.resize(std::min(best.size(), count));
  return best;
}

void CellMatcher::measure_lead(const CellFit& own, Measurements& out) {
  size_t rank = 0;
  for (const CellFit* other : leading(fits_.size()))
    if (!model_.links.same_scene(own.place, other->place) && ++rank == kField)
      out[cell_over_field] = own.fit.evidence / (1 + other->fit.evidence);
  float second = 0;
  for (const CellFit& other : fits_)
    if (other.place == own.place && &other != &own) second = std::max(second, other.fit.evidence);
  out[cell_second_view] = second;
}

}  // namespace placeprint
