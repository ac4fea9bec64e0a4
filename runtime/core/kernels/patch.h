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

  // `x` and `y` are in steps of 1 / kOne pixels.
  void locate(F32 x, F32 y, int32_t* indexes, int32_t* across, int32_t* down) const {
    const I32 px = to_int(min(max(x, f32(0)), last_x)), py = to_int(min(max(y, f32(0)), last_y));
    const I32 right = px & i32(kOne - 1), below = (py & i32(kOne - 1)) << (15 - kBits);
    store(indexes, (py >> kBits) * stride + (px >> kBits));
    store(across, i32(kOne) - right + (right << 16));
    store(down, below + (below << 16));
  }
  I32 read(const int32_t* indexes, const int32_t* across, const int32_t* down) const {
    const I16 top = gather_pairs(upper, indexes), bottom = gather_pairs(lower, indexes);
    const I16 between = top + scale(bottom - top, as_pairs(load(down)));
    return dot_pairs(between, as_pairs(load(across))) >> kBits;
  }
};

// `at` is in the plane's pixels, and its sides are the steps between samples.
template <int kSide>
void sample_patch(const Plane& plane, const Patch& at, int16_t* patch) {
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
