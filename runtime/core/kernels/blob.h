// The difference of Gaussians around one point, with no pyramid: each of its derivatives is one
// weighted sum of a patch.

constexpr int kBlobSide = 15, kBlobSize = round_up(kBlobSide * kBlobSide, 16);
constexpr double kBlobStep = 0.62;  // sigmas between samples

// In the order of a Blob's fields.
struct BlobFilters {
  int16_t weights[5][kBlobSize]{};

  constexpr BlobFilters() {
    constexpr int kCount = kBlobSide * kBlobSide, kHalf = kBlobSide / 2;
    double values[5][kCount]{};
    for (int wider = 0; wider < 2; ++wider) {
      const double sigma = wider ? 1.26 : 1, inverse = 1 / (sigma * sigma);
      double bell[kBlobSide]{};
      for (int i = 0; i < kBlobSide; ++i) bell[i] = gaussian((i - kHalf) * kBlobStep, sigma);
      for (int i = 0; i < kCount; ++i) {
        const double x = (i % kBlobSide - kHalf) * kBlobStep * inverse,
                     y = (i / kBlobSide - kHalf) * kBlobStep * inverse;
        const double height = bell[i % kBlobSide] * bell[i / kBlobSide] * (wider ? inverse : -1);
        const double terms[5] = {x, y, x * x - inverse, x * y, y * y - inverse};
        for (int k = 0; k < 5; ++k) values[k][i] += height * terms[k];
      }
    }
    // The tails are cut, so the middle takes up what an even grey would leave over.
    for (int k = 0; k < 5; ++k) {
      int total = 0;
      for (int i = 0; i < kCount; ++i)
        total += weights[k][i] =
            static_cast<int16_t>(4096 * values[k][i] + (values[k][i] < 0 ? -0.5 : 0.5));
      weights[k][kCount / 2] = static_cast<int16_t>(weights[k][kCount / 2] - total);
    }
  }
};

Blob blob_at(const Plane& plane, const Patch& at) {
  static constexpr BlobFilters kFilters;
  constexpr float kStep = static_cast<float>(kBlobStep);
  int16_t patch[kBlobSize];
  store(patch + kBlobSize - 16, i16(0));
  sample_patch<kBlobSide>(
      plane,
      {at.x, at.y, at.across_x * kStep, at.across_y * kStep, at.down_x * kStep, at.down_y * kStep},
      patch);
  I32 totals[8];
  for (I32& total : totals) total = i32(0);
  for (int i = 0; i < kBlobSize; i += 16)
    for (int k = 0; k < 5; ++k)
      totals[k] = add_dot(totals[k], load(patch + i), load(kFilters.weights[k] + i));
  float sums[8];
  store(sums, to_float(sum_each(totals)) * f32(1.0f / (4096 << kPixelBits)));
  return {sums[0], sums[1], sums[2], sums[3], sums[4]};
}
