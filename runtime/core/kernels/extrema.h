// Extrema of the difference of Gaussians, refined and cleared of edges (Lowe 2004, section 4).

constexpr int kBorder = 4;
// In 64ths of a grey level. It only keeps out rounding noise: priority does the choosing, so a dim
// picture yields as many keypoints as a bright one.
constexpr int kLeastContrast = 16;
constexpr float kEdgeRatio = 10;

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
  for (int moves = 0;; ++moves) {
    const Cube cube(octave, layer, x, y);
    const auto& d = cube.d;
    const float centre = d[1][1][1];
    const float xx = d[1][1][2] + d[1][1][0] - 2 * centre;
    const float yy = d[1][2][1] + d[1][0][1] - 2 * centre;
    const float xy = (d[1][2][2] - d[1][2][0] - d[1][0][2] + d[1][0][0]) / 4;
    const float planar = xx * yy - xy * xy;
    if ((xx + yy) * (xx + yy) * kEdgeRatio >= (kEdgeRatio + 1) * (kEdgeRatio + 1) * planar) return;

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
    work.extrema.push_back(
        {static_cast<float>(x) + dx, static_cast<float>(y) + dy, sigma, static_cast<int16_t>(index),
         static_cast<int16_t>(layer),
         priority_of(contrast, sigma * static_cast<float>(1 << index), brightness)});
    return;
  }
}

// Three rows of each difference, with the greatest and least of every three pixels along them.
struct RowRing {
  int16_t* memory;
  int pitch;

  enum Part { kValue, kHigh, kLow };
  int16_t* at(int y, int layer, Part part) const {
    return memory + 16 + ((y % 3 * (kLayers - 1) + layer) * 3 + part) * pitch;
  }
};

inline void enter_row(const RowRing& ring, const Octave& octave, int y) {
  const int stride = octave.layers[0].stride;
  for (int layer = 0; layer < kLayers - 1; ++layer) {
    const int16_t *upper = octave.layers[layer + 1].row(y), *lower = octave.layers[layer].row(y);
    int16_t* value = ring.at(y, layer, RowRing::kValue);
    for (int x = 0; x < stride; x += 16) store(value + x, load(upper + x) - load(lower + x));
    value[-1] = value[stride] = 0;
  }
  for (int layer = 0; layer < kLayers - 1; ++layer) {
    const int16_t* value = ring.at(y, layer, RowRing::kValue);
    int16_t *high = ring.at(y, layer, RowRing::kHigh), *low = ring.at(y, layer, RowRing::kLow);
    for (int x = 0; x < stride; x += 16) {
      const I16 left = load(value + x - 1), middle = load(value + x), right = load(value + x + 1);
      store(high + x, max(max(left, right), middle));
      store(low + x, min(min(left, right), middle));
    }
  }
}

inline void scan_row(Workspace& work, const RowRing& ring, int index, int y) {
  const int width = work.octaves[index].layers[0].width;
  const int16_t *above = ring.at(y - 1, 0, RowRing::kValue),
                *level = ring.at(y, 0, RowRing::kValue),
                *below = ring.at(y + 1, 0, RowRing::kValue);
  const int pitch = ring.pitch;
  const I16 floor = i16(kLeastContrast);
  for (int x = 0; x < width - kBorder; x += 16) {
    I16 high[kLayers - 1], low[kLayers - 1], found[kIntervals];
    for (int layer = 0; layer < kLayers - 1; ++layer) {
      const int h = x + (3 * layer + RowRing::kHigh) * pitch, l = h + pitch;
      high[layer] = max(max(load(above + h), load(below + h)), load(level + h));
      low[layer] = min(min(load(above + l), load(below + l)), load(level + l));
    }
    for (int i = 0; i < kIntervals; ++i) {
      const I16 value = load(level + x + 3 * (i + 1) * pitch);
      // Ties go to the left pixel, so that a flat top yields one keypoint and not a row of them.
      const I16 first = (load(level + x - 1 + 3 * (i + 1) * pitch) == value) ^ i16(-1);
      found[i] = first & ((value == max(max(high[i], high[i + 2]), max(high[i + 1], floor))) |
                          (value == min(min(low[i], low[i + 2]), min(low[i + 1], i16(0) - floor))));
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
  const RowRing ring{work.rows.reserve(static_cast<size_t>(pitch) * 9 * (kLayers - 1) + 32), pitch};
  enter_row(ring, octave, kBorder - 1);
  enter_row(ring, octave, kBorder);
  for (int y = kBorder; y < height - kBorder; ++y) {
    if (y % 8 == 0 && stop.reached()) return false;
    enter_row(ring, octave, y + 1);
    scan_row(work, ring, index, y);
  }
  return true;
}

bool detect(Workspace& work, const Stop& stop) {
  work.forget_keypoints();
  lay_out_pyramid(work);
  for (size_t index = 0; index < work.octaves.size(); ++index)
    if (!build_octave(work, index, stop) || !find_extrema(work, static_cast<int>(index), stop)) {
      work.extrema.clear();
      return false;
    }
  spread_out(work);
  return true;
}
