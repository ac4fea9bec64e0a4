// Square patches, resampled around a keypoint so that the work is the same at every scale.

// The offsets of a patch's samples from its centre, row by row, padded to whole vectors.
template <int kSide>
struct PatchGrid {
  static constexpr int kSize = round_up(kSide * kSide, 8);
  float across[kSize]{}, down[kSize]{};

  constexpr PatchGrid() {
    for (int i = 0; i < kSide * kSide; ++i) {
      across[i] = static_cast<float>(i % kSide - kSide / 2);
      down[i] = static_cast<float>(i / kSide - kSide / 2);
    }
  }
};

// Bilinear samples, eight at a time. Finding and reading are apart so that loads need not wait.
struct Sampler {
  static constexpr int kBits = 7, kOne = 1 << kBits;
  const int16_t *upper, *lower;
  I32 stride;
  F32 last_x, last_y;

  explicit Sampler(const Plane& plane)
      : upper(plane.pixels),
        lower(plane.pixels + plane.stride),
        stride(i32(plane.stride)),
        last_x(f32(static_cast<float>((plane.width - 1) * kOne - 1))),
        last_y(f32(static_cast<float>((plane.height - 1) * kOne - 1))) {}

  // `x` and `y` are in steps of 1 / kOne pixels. A sample's index is its column plus its row's.
  void locate_apart(F32 x, F32 y, int32_t* columns, int32_t* rows, int32_t* across,
                    int32_t* down) const {
    const I32 px = to_int(min(max(x, f32(0)), last_x)), py = to_int(min(max(y, f32(0)), last_y));
    const I32 right = px & i32(kOne - 1), below = (py & i32(kOne - 1)) << (15 - kBits);
    store(columns, px >> kBits);
    store(rows, (py >> kBits) * stride);
    store(across, i32(kOne) - right + (right << 16));
    store(down, below + (below << 16));
  }
  void locate(F32 x, F32 y, int32_t* indexes, int32_t* across, int32_t* down) const {
    int32_t columns[8], rows[8];
    locate_apart(x, y, columns, rows, across, down);
    store(indexes, load(columns) + load(rows));
  }
  I32 read(const int32_t* indexes, const int32_t* across, const int32_t* down) const {
    const I16 top = gather_pairs(upper, indexes), bottom = gather_pairs(lower, indexes);
    const I16 between = top + scale(bottom - top, as_pairs(load(down)));
    return dot_pairs(between, as_pairs(load(across))) >> kBits;
  }
};

// The same samples for a patch whose sides follow the picture's, in half the time: its rows are
// blended whole, and share their columns. False if it is too wide for that.
template <int kSide>
bool sample_upright(const Plane& plane, const Patch& at, int16_t* patch) {
  static constexpr PatchGrid<kSide> kGrid;
  constexpr int kOne = Sampler::kOne, kSize = PatchGrid<kSide>::kSize, kWidest = 80;
  constexpr int kLine = round_up(kSide, 8);
  const Sampler sampler(plane);
  int32_t columns[kLine], rows[kLine], across[kSize + kLine], down[kLine], indexes[kSize + kLine];
  for (int i = 0; i < kLine; i += 8) {
    const F32 steps = load(kGrid.across + i);
    sampler.locate_apart(f32(at.x * kOne + 0.5f) + steps * f32(at.across_x * kOne),
                         f32(at.y * kOne + 0.5f) + steps * f32(at.down_y * kOne), columns + i,
                         rows + i, across + i, down + i);
  }
  const int width = round_up(columns[kSide - 1] + 2 - columns[0], 16);
  if (width > std::min(kWidest, plane.stride)) return false;
  const int left = std::min(columns[0], plane.stride - width);
  I32 offsets[kLine / 8], shares[kLine / 8];
  for (int i = 0; i < kLine / 8; ++i)
    offsets[i] = load(columns + 8 * i) - i32(left), shares[i] = load(across + 8 * i);
  int16_t blended[kSide * kWidest];
  for (int row = 0; row < kSide; ++row) {
    const int16_t* upper = sampler.upper + rows[row] + left;
    const I16 share = as_pairs(i32(down[row]));
    for (int x = 0; x < width; x += 16) {
      const I16 top = load(upper + x);
      store(blended + row * kWidest + x, top + scale(load(upper + plane.stride + x) - top, share));
    }
    for (int i = 0; i < kLine / 8; ++i) {
      store(indexes + row * kSide + 8 * i, offsets[i] + i32(row * kWidest));
      store(across + row * kSide + 8 * i, shares[i]);
    }
  }
  store(indexes + kSide * kSide, i32(0));
  store(across + kSide * kSide, i32(0));
  for (int i = 0; i < kSize; i += 8)
    store(patch + i, dot_pairs(gather_pairs(blended, indexes + i), as_pairs(load(across + i))) >>
                         Sampler::kBits);
  return true;
}

// `at` is in the plane's pixels, and its sides are the steps between samples.
template <int kSide>
void sample_patch(const Plane& plane, const Patch& at, int16_t* patch) {
  if (at.across_y == 0 && at.down_x == 0 && at.across_x > 0 &&
      sample_upright<kSide>(plane, at, patch))
    return;
  static constexpr PatchGrid<kSide> kGrid;
  constexpr int kOne = Sampler::kOne, kSize = PatchGrid<kSide>::kSize;
  const F32 centre_x = f32(at.x * kOne + 0.5f), centre_y = f32(at.y * kOne + 0.5f);
  const F32 across_x = f32(at.across_x * kOne), across_y = f32(at.across_y * kOne);
  const F32 down_x = f32(at.down_x * kOne), down_y = f32(at.down_y * kOne);
  const Sampler sampler(plane);
  int32_t indexes[kSize], across[kSize], down[kSize];
  for (int i = 0; i < kSize; i += 8) {
    const F32 u = load(kGrid.across + i), v = load(kGrid.down + i);
    sampler.locate(centre_x + u * across_x + v * down_x, centre_y + u * across_y + v * down_y,
                   indexes + i, across + i, down + i);
  }
  for (int i = 0; i < kSize; i += 8)
    store(patch + i, sampler.read(indexes + i, across + i, down + i));
}
