#include "verify/edges.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

using namespace measured;

constexpr float kBlur = 0.8f;         // of the picture that is sampled, in samples
constexpr float kPyramidBlur = 1.6f;  // of an octave's first layer, in its pixels
constexpr float kNoise = 1;           // the strength that sensor noise gives a cell
constexpr float kEdged = 0.12f;       // of the typical strength: a cell with less has no edges
constexpr float kAgreeing = 0.7f;     // the cosine from which a cell agrees
constexpr float kFaded = 0.3f;        // of the photo's strength: a cell with less is blank
constexpr float kContradicting = 0.5f;
// The mean cosine of the cells that agree: by chance, and in an exact copy.
constexpr float kChanceCosine = 0.88f, kExactCosine = 0.99f;
constexpr size_t kLeastCells = 12;

float dot(const float* a, const float* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// The weighted Pearson correlation of two fields of vectors.
struct Correlation {
  float weight = 1e-6f, ab = 0, aa = 0, bb = 0, a[2] = {}, b[2] = {};

  void add(const float* first, const float* second, float w) {
    weight += w;
    for (int i = 0; i < 2; ++i) {
      a[i] += w * first[i], b[i] += w * second[i];
      ab += w * first[i] * second[i];
      aa += w * first[i] * first[i], bb += w * second[i] * second[i];
    }
  }
  float value() const {
    const auto centred = [&](float sum, const float* p, const float* q) {
      return sum - (p[0] * q[0] + p[1] * q[1]) / weight;
    };
    return centred(ab, a, b) / std::sqrt(std::max(centred(aa, a, a) * centred(bb, b, b), 1e-6f));
  }
};

}  // namespace

// From the pyramid's layer that is as blurred as the photo was. `zoom` is that of the warp.
bool EdgeComparer::sample(const Kernels& kernels, const Workspace& work, const EdgeGrid& grid,
                          const Warp& warp, float zoom, const Stop& stop) {
  const float step = 1.0f / kEdgeSamples, blur = kBlur * zoom * grid.side * step;
  Warp to_source = warp * grid.to_photo() * Warp::plain(step, -step, step, -step);
  const Plane* source = &work.picture;
  const int level = (log_steps(blur / kPyramidBlur) * kIntervals + 40) >> 6;
  if (level >= work.first_octave * kIntervals - 1 &&
      static_cast<int>(work.octaves.size()) > work.first_octave) {
    const auto [octave, layer] = work.layer_at(level);
    const float unit = 1 / octave.zoom, shift = -octave.offset * unit;
    source = &layer;
    to_source = Warp::plain(unit, shift, unit, shift) * to_source;
  }
  // Wide enough for the last vector of a row.
  const FramePlan plan{kEdgeSamples * grid.columns + 10, kEdgeSamples * grid.rows + 3, kMaxRows};
  if (!kernels.resample(warped_, *source, to_source, plan, stop)) return false;
  seen_.resize(grid.cells());
  kernels.pool_edges(warped_.picture, grid.columns, grid.rows, seen_.data());
  return true;
}

std::vector<uint16_t> EdgeComparer::map_of(const Kernels& kernels, const Workspace& work) {
  const int16_t size[] = {static_cast<int16_t>(work.picture.width),
                          static_cast<int16_t>(work.picture.height)};
  const EdgeGrid grid(size);
  std::vector<uint16_t> packed;
  if (grid.cells() > 0 && sample(kernels, work, grid, Warp::plain(1, 0, 1, 0), 1, {}))
    for (const EdgeCell& cell : seen_) packed.push_back(pack_cell(cell));
  return packed;
}

void EdgeComparer::list_visible(const Plane& picture, const EdgeGrid& grid, const Warp& warp,
                                const uint16_t* stored) {
  const Warp to_picture = warp * grid.to_photo();
  const auto inside = [&](int column, int row) {
    const float x = static_cast<float>(column), y = static_cast<float>(row);
    const float* h = to_picture.h;
    const float depth = to_picture.depth(x, y), u = h[0] * x + h[1] * y + h[2],
                v = h[3] * x + h[4] * y + h[5];
    return depth > 0.3f && u > 0 && v > 0 && u < static_cast<float>(picture.width - 1) * depth &&
           v < static_cast<float>(picture.height - 1) * depth;
  };
  cells_.resize(grid.cells());
  Cell* next = cells_.data();
  bool corners[2][EdgeGrid::kAcross];
  for (int row = 0; row <= grid.rows; ++row) {
    bool *now = corners[row % 2], *above = corners[1 - row % 2];
    for (int column = 0; column <= grid.columns; ++column) now[column] = inside(column, row);
    for (int column = 0; row > 0 && column < grid.columns; ++column) {
      if (!(now[column] && now[column + 1] && above[column] && above[column + 1])) continue;
      const int n = (row - 1) * grid.columns + column;
      const bool central = 2 * std::abs(2 * column + 1 - grid.columns) <= grid.columns + 2 &&
                           2 * std::abs(2 * row - 1 - grid.rows) <= grid.rows + 2;
      next->at = (row + 1) * kPitch + column + 2, next->central = central;
      next->stored = unpack_cell(stored[n]), next->seen = seen_[n];
      ++next;
    }
  }
  cells_.resize(next - cells_.data());
  for (Cell& cell : cells_) {
    const float *a = cell.stored.direction, *b = cell.seen.direction;
    cell.alike = dot(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1e-6f);
  }
}

void EdgeComparer::correlate(float typical, Measurements& out) const {
  Correlation gradients, lines;
  for (const Cell& cell : cells_) {
    const float weight = std::min(cell.stored.strength / (typical / 2), 1.0f);
    gradients.add(cell.stored.direction, cell.seen.direction, weight);
    lines.add(cell.stored.direction + 2, cell.seen.direction + 2, weight);
  }
  out[edge_gradients] = gradients.value();
  out[edge_lines] = lines.value();
  out[edge_evidence] = (gradients.value() + lines.value()) * std::sqrt(lines.weight);
}

// Sets each cell's state. Returns how many have edges in the photo.
float EdgeComparer::classify(float typical, Measurements& out) {
  const float least = std::max(kEdged * typical, kNoise);
  // The frame's contrast against the photo's, where the two show the same.
  float stored = typical, seen = typical;
  for (const Cell& cell : cells_) {
    const float same = (cell.stored.strength > least) & (cell.alike > kAgreeing);
    stored += same * cell.stored.strength, seen += same * cell.seen.strength;
  }
  const float gain = stored / seen;

  struct {
    float edged = 0, agree = 0, contradict = 0;
  } tally[2];
  float blank = 0, cosines = 0;
  states_.fill(kOutside);
  contradiction_.fill(0), gained_.fill(0), lost_.fill(0);
  for (const Cell& cell : cells_) {
    const float expected = cell.stored.strength, found = cell.seen.strength * gain;
    const bool edged = expected > least, faded = edged & (found < kFaded * expected);
    const bool agrees = edged & (cell.alike > kAgreeing);
    // An edge that is far stronger than the photo's is new, whichever way it runs.
    const float explained =
        std::max(cell.alike, 0.0f) * std::min(1.0f, 3 * expected / (found + 1e-3f));
    const float visible = std::max(cell.seen.strength - kNoise, 0.0f) * gain;
    const float against = contradiction_[cell.at] =
        (1 - explained) *
        std::min(visible / std::clamp(expected, 0.2f * typical, typical / 2), 1.0f);
    // Edges that the frame has gained and edges that it has lost are measured alike. Only those as
    // strong as the photo's typical ones count in full.
    const auto unexplained = [&](float own, float other) {
      const float share = std::max(cell.alike, 0.0f) * std::min(1.0f, 2 * other / (own + 1e-3f));
      const float weight = (1 - share) * std::min(own / typical, 1.0f);
      return weight * std::min(2 * weight, 1.0f);
    };
    gained_[cell.at] = unexplained(found, expected), lost_[cell.at] = unexplained(expected, found);
    const bool contradicts = against > kContradicting;
    states_[cell.at] = (contradicts | (faded & !agrees)) ? kDiffers : kInView;
    auto& own = tally[cell.central];
    own.edged += edged, own.agree += agrees, own.contradict += contradicts;
    blank += faded, cosines += agrees * cell.alike;
  }
  const float edged = tally[0].edged + tally[1].edged, agree = tally[0].agree + tally[1].agree;
  const float contradict = tally[0].contradict + tally[1].contradict;
  const float beyond_chance =
      std::clamp((cosines / std::max(agree, 1.0f) - kChanceCosine) / (kExactCosine - kChanceCosine),
                 0.0f, 1.0f);
  const float exact = out[edge_exactness] = beyond_chance * beyond_chance * beyond_chance;
  out[edge_density] = edged / static_cast<float>(cells_.size());
  out[edge_agree] = agree / (edged + 5);
  out[edge_agree_middle] = (tally[1].agree + 3 * out[edge_agree]) / (tally[1].edged + 3);
  out[edge_contradict] = contradict / (edged + 5);
  out[edge_flaw_contradict] = exact * out[edge_contradict];
  out[edge_flaw_middle] = exact * tally[1].contradict / (tally[1].edged + 10);
  out[edge_flaw_blank] = exact * blank / (edged + 5);
  return edged;
}

// A shadow only adds edges, and glare only takes them away. Other lettering does both.
void EdgeComparer::find_replaced(Measurements& out) {
  constexpr int kCells = kPitch * kPitch;
  for (auto* grid : {&gained_, &lost_})
    for (const int step : {1, kPitch}) {
      const std::array<float, kCells> own = *grid;
      for (int at = 2 * step; at < kCells - 2 * step; ++at)
        (*grid)[at] =
            own[at - 2 * step] + own[at - step] + own[at] + own[at + step] + own[at + 2 * step];
    }
  float replaced = 0, gained = 0, lost = 0;
  for (const Cell& cell : cells_) {
    replaced = std::max(replaced, std::min(gained_[cell.at], lost_[cell.at]));
    gained = std::max(gained, gained_[cell.at]), lost = std::max(lost, lost_[cell.at]);
  }
  const float exact = out[edge_exactness];
  out[edge_replaced] = replaced;
  out[edge_flawless] = exact * out[edge_agree] / (1 + replaced);
  out[edge_flaw_replaced] = exact * replaced;
  out[edge_flaw_gained] = exact * gained;
  out[edge_flaw_lost] = exact * lost;
}

// Joins the cells that differ into patches, across gaps of one cell, and tells covers from islands.
void EdgeComparer::find_patches(float edged, Measurements& out) {
  float island = 0, cover = 0, covered = 0;
  for (const Cell& cell : cells_) {
    if (states_[cell.at] != kDiffers) continue;
    patch_.assign(1, cell.at);
    states_[cell.at] |= kVisited;
    float size = 0, border = 0;
    for (size_t next = 0; next < patch_.size(); ++next) {
      const int at = patch_[next];
      size += contradiction_[at] > kContradicting;
      border +=
          !states_[at - 1] || !states_[at + 1] || !states_[at - kPitch] || !states_[at + kPitch];
      for (int row = at - 2 * kPitch; row <= at + 2 * kPitch; row += kPitch)
        for (int near = row - 2; near <= row + 2; ++near)
          if (states_[near] == kDiffers) states_[near] |= kVisited, patch_.push_back(near);
    }
    if (border * border < 0.1f * static_cast<float>(patch_.size())) {
      island = std::max(island, size);
      continue;
    }
    cover = std::max(cover, size), covered += static_cast<float>(patch_.size());
    for (const int at : patch_) contradiction_[at] = 0;
  }
  float worst = 0;
  for (const Cell& cell : cells_) {
    if (contradiction_[cell.at] <= kContradicting) continue;
    float total = 0;
    for (int row = cell.at - kPitch; row <= cell.at + kPitch; row += kPitch)
      total += contradiction_[row - 1] + contradiction_[row] + contradiction_[row + 1];
    worst = std::max(worst, total);
  }
  const float exact = out[edge_exactness];
  out[edge_flaw_island] = exact * island / (edged + 5);
  out[edge_flaw_cells] = exact * island;
  out[edge_flaw_cover] = exact * cover / (edged + 5);
  out[edge_flaw_patch] = exact * worst;
  out[edge_agree_uncovered] = out[edge_agree] * (edged + 5) / (std::max(edged - covered, 0.0f) + 5);
}

bool EdgeComparer::compare(const Kernels& kernels, const Workspace& work, const Stored& place,
                           int photo, const Warp& warp, float zoom, Measurements& out,
                           const Stop& stop) {
  const Span<uint16_t> stored = place.edge_map(photo);
  if (stored.size == 0) return true;
  const EdgeGrid grid(place.photo_sizes + 2 * photo);
  if (!sample(kernels, work, grid, warp, zoom, stop)) return false;
  list_visible(work.picture, grid, warp, stored.data);
  if (cells_.size() < kLeastCells) return true;

  float sum = 1, squares = 1;
  for (const Cell& cell : cells_)
    sum += cell.stored.strength, squares += cell.stored.strength * cell.stored.strength;
  // The strength of the photo's edges, however few they are.
  const float typical = squares / sum;
  correlate(typical, out);
  find_patches(classify(typical, out), out);
  find_replaced(out);
  return true;
}

}  // namespace placeprint
