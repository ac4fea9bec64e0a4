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

// Bilinear samples. `at` is in the plane's pixels, and its sides are the steps between samples.
template <int kSide>
void sample_patch(const Plane& plane, const Patch& at, int16_t* patch) {
  static constexpr PatchGrid<kSide> kGrid;
  constexpr int kBits = 7, kOne = 1 << kBits;
  const F32 centre_x = f32(at.x * kOne + 0.5f), centre_y = f32(at.y * kOne + 0.5f), zero = f32(0);
  const F32 across_x = f32(at.across_x * kOne), across_y = f32(at.across_y * kOne);
  const F32 down_x = f32(at.down_x * kOne), down_y = f32(at.down_y * kOne);
  const F32 last_x = f32(static_cast<float>((plane.width - 1) * kOne - 1));
  const F32 last_y = f32(static_cast<float>((plane.height - 1) * kOne - 1));
  const I32 stride = i32(plane.stride), fraction = i32(kOne - 1);
  constexpr int kSize = PatchGrid<kSide>::kSize;
  int32_t indexes[kSize], across[kSize], down[kSize];
  for (int i = 0; i < kSize; i += 8) {
    const F32 u = load(kGrid.across + i), v = load(kGrid.down + i);
    const I32 px = to_int(min(max(centre_x + u * across_x + v * down_x, zero), last_x));
    const I32 py = to_int(min(max(centre_y + u * across_y + v * down_y, zero), last_y));
    const I32 right = px & fraction, lower = (py & fraction) << (15 - kBits);
    store(indexes + i, (py >> kBits) * stride + (px >> kBits));
    store(across + i, i32(kOne) - right + (right << 16));
    store(down + i, lower + (lower << 16));
  }
  const int16_t *upper = plane.pixels, *lower = plane.pixels + plane.stride;
  for (int i = 0; i < kSize; i += 8) {
    const I16 top = gather_pairs(upper, indexes + i), bottom = gather_pairs(lower, indexes + i);
    const I16 between = top + scale(bottom - top, as_pairs(load(down + i)));
    store(patch + i, dot_pairs(between, as_pairs(load(across + i))) >> kBits);
  }
}
