// The 4 x 4 x 8 SIFT descriptor (Lowe 2004, section 6), in its RootSIFT form (Arandjelovic and
// Zisserman 2012), from a turned patch of 16 x 16 gradients, a sigma apart.

constexpr int kDescriptorSide = 17;
constexpr double kCellSamples = 3.5;

// The share of each row, or column, of gradients in each of the four cells: a tent under a
// Gaussian.
struct CellWeights {
  int16_t of[4][16]{};

  constexpr CellWeights() {
    for (int cell = 0; cell < 4; ++cell)
      for (int i = 0; i < 16; ++i) {
        const double position = (i - 7.5) / kCellSamples, gap = position - (cell - 1.5);
        const double tent = 1 - (gap < 0 ? -gap : gap);
        if (tent > 0) of[cell][i] = static_cast<int16_t>(9000 * tent * gaussian(position, 2) + 0.5);
      }
  }
};
constexpr CellWeights kCellWeights;

// A gradient is the sum of two parts along the nearest two of the eight directions. That shares it
// between their bins with no arctangent and no square root. `along` lies on a direction, `across`
// at a right angle to it.
inline I16 part_along(I16 along, I16 across) { return max(along - abs(across), i16(0)); }

inline void pool_gradients(const int16_t* patch, F32* cells) {
  constexpr int kSide = kDescriptorSide;
  const I16 zero = i16(0), root_half = i16(23170);
  I16 parts[16][8];
  for (int row = 0; row < 16; ++row) {
    const int16_t* p = patch + row * kSide;
    const I16 u = load(p + kSide + 1) - load(p), v = load(p + kSide) - load(p + 1);
    const I16 x = scale(u - v, root_half), y = scale(u + v, root_half);
    I16* part = parts[row];
    part[0] = part_along(x, y), part[4] = part_along(zero - x, y);
    part[1] = part_along(u, v), part[5] = part_along(zero - u, v);
    part[2] = part_along(y, x), part[6] = part_along(zero - y, x);
    part[3] = part_along(v, u), part[7] = part_along(zero - v, u);
  }
  for (int cell_row = 0; cell_row < 4; ++cell_row) {
    static constexpr int kFirstRow[4] = {0, 3, 6, 10}, kLastRow[4] = {5, 9, 12, 15};
    I16 columns[8] = {zero, zero, zero, zero, zero, zero, zero, zero};
    for (int row = kFirstRow[cell_row]; row <= kLastRow[cell_row]; ++row) {
      const I16 weight = i16(kCellWeights.of[cell_row][row]);
      for (int bin = 0; bin < 8; ++bin)
        columns[bin] = columns[bin] + scale(parts[row][bin], weight);
    }
    for (int cell = 0; cell < 4; ++cell) {
      const I16 weights = load(kCellWeights.of[cell]);
      I32 totals[8];
      for (int bin = 0; bin < 8; ++bin) totals[bin] = dot_pairs(columns[bin], weights);
      cells[4 * cell_row + cell] = to_float(sum_each(totals));
    }
  }
}

// Clips at a fifth of the length, then takes square roots: the result has a length of 512.
inline void normalize(F32* cells, uint8_t* descriptor) {
  F32 squares = f32(0), total = f32(0);
  for (int i = 0; i < 16; ++i) squares = squares + cells[i] * cells[i];
  const F32 limit = f32(0.2f * std::sqrt(sum(squares)));
  for (int i = 0; i < 16; ++i) {
    cells[i] = min(cells[i], limit);
    total = total + cells[i];
  }
  const F32 factor = f32(512.0f * 512.0f / std::max(sum(total), 1.0f));
  for (int i = 0; i < 16; ++i)
    store(descriptor + 8 * i, to_int(sqrt(cells[i] * factor) + f32(0.5f)));
}

inline void describe_one(const Plane& plane, const Patch& at, uint8_t* descriptor) {
  int16_t patch[PatchGrid<kDescriptorSide>::kSize];
  sample_patch<kDescriptorSide>(plane, at, patch);
  F32 cells[16];
  pool_gradients(patch, cells);
  normalize(cells, descriptor);
}

bool describe(Workspace& work, int count, const Stop& stop) {
  const size_t wanted = std::min(static_cast<size_t>(std::max(count, 0)), work.extrema.size());
  for (size_t i = work.keypoints.size(); i < wanted; ++i) {
    if (i % 8 == 0 && stop.reached()) return false;
    const Extremum& at = work.extrema[i];
    const Octave& octave = work.octaves[at.octave];
    // The layer below the extremum's own is sharper, and samples a sigma apart blur it enough.
    const Plane& plane = octave.layers[at.layer - 1];
    const int angle =
        work.aspect.angle == Aspect::kOwnAngle ? orient(plane, at) : work.aspect.angle;
    work.keypoints.push_back({at.x * octave.zoom + octave.offset,
                              at.y * octave.zoom + octave.offset, at.sigma * octave.zoom,
                              static_cast<float>(angle) * kRadiansPerStep});
    work.descriptors.resize((i + 1) * kSiftSize);
    const float cos = at.sigma * cosine(angle), sin = at.sigma * sine(angle);
    describe_one(plane, {at.x, at.y, cos, sin, -sin, cos}, &work.descriptors[i * kSiftSize]);
  }
  return true;
}

void describe_patch(const Workspace& work, const Patch& at, uint8_t* descriptor) {
  const float area = std::fabs(at.across_x * at.down_y - at.across_y * at.down_x);
  // Layers from the first, for the layer below that of an extremum of this size.
  const int level = (log_steps(area / (kBaseSigma * kBaseSigma)) * kIntervals - 52) >> 7;
  if (level < -1 && work.first_octave == 0) return describe_one(work.picture, at, descriptor);
  const auto [octave, layer] = work.layer_at(level);
  const float unit = 1 / octave.zoom;
  describe_one(layer,
               {(at.x - octave.offset) * unit, (at.y - octave.offset) * unit, at.across_x * unit,
                at.across_y * unit, at.down_x * unit, at.down_y * unit},
               descriptor);
}
