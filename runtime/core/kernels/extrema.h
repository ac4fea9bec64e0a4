// Extrema of the difference of Gaussians, refined and cleared of edges (Lowe 2004, section 4).

constexpr int kBorder = 4;
// The least contrast, in 64ths of a grey level. It only rejects rounding noise. Keypoints are
// chosen by priority, so a dim picture yields as many as a bright one.
constexpr int kLeastContrast = 16;
// Lowe's bound on the ratio of principal curvatures. Upright descriptors need no reliable
// orientation, so for them more elongated blobs are accepted.
constexpr float kEdgeRatio = 10, kUprightEdgeRatio = 20;

// The differences around one sample, as [layer][row][column].
struct Cube {
  float d[3][3][3];

  Cube(const Octave& octave, int layer, int x, int y) {
    for (int s = 0; s < 3; ++s)
      for (int r = 0; r < 3; ++r) {
        const int16_t* upper = octave.layers[layer + s].row(y + r - 1) + x - 1;
        const int16_t* lower = octave.layers[layer + s - 1].row(y + r - 1) + x - 1;
        for (int c = 0; c < 3; ++c) d[s][r][c] = static_cast<float>(upper[c] - lower[c]);
      }
  }
};

inline int step_towards(float offset) { return (offset > 0.6f) - (offset < -0.6f); }

// Fits a quadratic around the sample, moving on if its peak lies nearer a neighbour.
inline void refine(Workspace& work, int index, int layer, int x, int y) {
  const Octave& octave = work.octaves[index];
  const int width = octave.layers[0].width, height = octave.layers[0].height;
  const float ratio = work.chained ? kEdgeRatio : kUprightEdgeRatio;
  for (int moves = 0;; ++moves) {
    const Cube cube(octave, layer, x, y);
    const auto& d = cube.d;
    const float centre = d[1][1][1];
    const float xx = d[1][1][2] + d[1][1][0] - 2 * centre;
    const float yy = d[1][2][1] + d[1][0][1] - 2 * centre;
    const float xy = (d[1][2][2] - d[1][2][0] - d[1][0][2] + d[1][0][0]) / 4;
    const float planar = xx * yy - xy * xy;
    if ((xx + yy) * (xx + yy) * ratio >= (ratio + 1) * (ratio + 1) * planar) return;

    const float ss = d[2][1][1] + d[0][1][1] - 2 * centre;
    const float xs = (d[2][1][2] - d[2][1][0] - d[0][1][2] + d[0][1][0]) / 4;
    const float ys = (d[2][2][1] - d[2][0][1] - d[0][2][1] + d[0][0][1]) / 4;
    const float gx = (d[1][1][2] - d[1][1][0]) / 2, gy = (d[1][2][1] - d[1][0][1]) / 2;
    const float gs = (d[2][1][1] - d[0][1][1]) / 2;
    const float a = yy * ss - ys * ys, b = xs * ys - xy * ss, c = xy * ys - xs * yy;
    const float e = xx * ss - xs * xs, f = xy * xs - xx * ys;
    const float determinant = xx * a + xy * b + xs * c;
    if (determinant == 0) return;
    const float inverse = -1 / determinant;
    const float dx = (a * gx + b * gy + c * gs) * inverse;
    const float dy = (b * gx + e * gy + f * gs) * inverse;
    const float ds = (c * gx + f * gy + planar * gs) * inverse;

    if (moves < 2 && (step_towards(dx) != 0 || step_towards(dy) != 0)) {
      x += step_towards(dx);
      y += step_towards(dy);
      if (x < kBorder || y < kBorder || x >= width - kBorder || y >= height - kBorder) return;
      continue;
    }
    if (!(std::fabs(dx) < 1.5f && std::fabs(dy) < 1.5f && std::fabs(ds) < 1.5f)) return;
    const float contrast = std::fabs(centre + (gx * dx + gy * dy + gs * ds) / 2);
    const float level = std::max(static_cast<float>(layer) + ds, 0.0f);
    const float sigma =
        kBaseSigma * kPowersOfTwo[static_cast<int>(level * (kOctaveSteps / kIntervals) + 0.5f)];
    const int brightness = octave.layers[kLayers - 1].row(y)[x];
    work.extrema.push_back({static_cast<float>(x) + dx, static_cast<float>(y) + dy, sigma,
                            static_cast<int16_t>(index), static_cast<int16_t>(layer),
                            strength_of(contrast, sigma * octave.zoom, brightness), 0});
    return;
  }
}

// The rows that the search needs at once, few enough to stay in the nearest cache: three of each
// difference and, for each interval, the greatest and least of the nine values in every column.
struct Rows {
  static constexpr int kCount = 3 * (kLayers - 1) + 2 * kIntervals;
  int16_t* memory;
  int pitch;

  int16_t* differences(int y) const { return memory + 16 + y % 3 * (kLayers - 1) * pitch; }
  int16_t* highs() const { return memory + 16 + 3 * (kLayers - 1) * pitch; }
  int16_t* lows() const { return highs() + kIntervals * pitch; }
};

// Takes in the differences of row y, and finds the columns' bounds for the row above it.
inline void enter_row(const Rows& rows, const Octave& octave, int y) {
  const int16_t* source = octave.layers[0].row(y);
  const ptrdiff_t layer_size = octave.layers[1].pixels - octave.layers[0].pixels;
  const int16_t *above = rows.differences(y - 2), *level = rows.differences(y - 1);
  int16_t *below = rows.differences(y), *highs = rows.highs(), *lows = rows.lows();
  const int stride = octave.layers[0].stride, pitch = rows.pitch;
  for (int x = 0; x < stride; x += 16) {
    I16 high[kLayers - 1], low[kLayers - 1], finer = load(source + x);
    for (int layer = 0; layer < kLayers - 1; ++layer) {
      const int at = layer * pitch + x;
      const I16 coarser = load(source + (layer + 1) * layer_size + x), value = coarser - finer;
      const I16 first = load(above + at), second = load(level + at);
      store(below + at, value);
      high[layer] = max(max(first, second), value);
      low[layer] = min(min(first, second), value);
      finer = coarser;
      if (layer < 2) continue;
      store(highs + at - 2 * pitch, max(max(high[layer - 2], high[layer - 1]), high[layer]));
      store(lows + at - 2 * pitch, min(min(low[layer - 2], low[layer - 1]), low[layer]));
    }
  }
}

inline void scan_row(Workspace& work, const Rows& rows, int index, int y) {
  const int width = work.octaves[index].layers[0].width, pitch = rows.pitch;
  const int16_t *values = rows.differences(y) + pitch, *highs = rows.highs(), *lows = rows.lows();
  const I16 floor = i16(kLeastContrast), ceiling = i16(-kLeastContrast);
  for (int x = 0; x < width - kBorder; x += 16) {
    I16 found[kIntervals];
    for (int i = 0; i < kIntervals; ++i) {
      const int at = i * pitch + x;
      const I16 value = load(values + at);
      // Ties go to the left, so that a flat top yields one keypoint and not a row of them.
      const I16 peak = (max(load(highs + at - 1), floor) < value) &
                       (value == max(load(highs + at), load(highs + at + 1)));
      const I16 pit = (value < min(load(lows + at - 1), ceiling)) &
                      (value == min(load(lows + at), load(lows + at + 1)));
      found[i] = peak | pit;
    }
    if (!any(found[0] | found[1] | found[2])) continue;
    for (int i = 0; i < kIntervals; ++i)
      for (unsigned lanes = bits(found[i]); lanes != 0; lanes &= lanes - 1) {
        const int column = x + first_lane(lanes);
        if (column >= kBorder && column < width - kBorder) refine(work, index, i + 1, column, y);
      }
  }
}

inline bool find_extrema(Workspace& work, int index, const Stop& stop) {
  const Octave& octave = work.octaves[index];
  const int pitch = octave.layers[0].stride + 16, height = octave.layers[0].height;
  const size_t size = static_cast<size_t>(pitch) * Rows::kCount + 16;
  const Rows rows{work.rows.reserve(size), pitch};
  std::fill_n(rows.memory, size, int16_t{0});
  for (int y = kBorder - 1; y <= height - kBorder; ++y) {
    if (y % 8 == 0 && stop.reached()) return false;
    enter_row(rows, octave, y);
    if (y > kBorder) scan_row(work, rows, index, y - 1);
  }
  return true;
}

bool detect(Workspace& work, Octaves which, const Stop& stop) {
  const bool chained = work.chained = which == Octaves::kChained;
  if (which != Octaves::kFinest) {
    work.forget_keypoints();
    if (!chained) brighten(work.picture);
    lay_out_pyramid(work, chained);
  }
  const int first = which == Octaves::kCoarse, count = static_cast<int>(work.octaves.size());
  const size_t before = work.extrema.size();
  for (int index = first; index < (which == Octaves::kFinest ? std::min(count, 1) : count); ++index)
    if (!build_octave(work, index, chained, stop) || !find_extrema(work, index, stop)) {
      work.extrema.resize(before);
      return false;
    }
  work.first_octave = first;
  spread_out(work);
  return true;
}
