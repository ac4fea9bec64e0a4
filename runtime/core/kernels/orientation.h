// A keypoint's dominant gradient direction (Lowe 2004, section 5).

constexpr int kOrientationSide = 11;
constexpr int kOrientationBins = 32;
constexpr float kOrientationSpacing = 1.2f;  // between samples, in sigmas

// Gradients lie between samples, at the index of their top left one.
struct OrientationWindow {
  static constexpr int kSize = round_up(kOrientationSide * (kOrientationSide - 1), 8);
  float weights[kSize]{};
  uint8_t inside[kSize]{};
  int count = 0;

  constexpr OrientationWindow() {
    constexpr int kCells = kOrientationSide - 1;
    for (int row = 0; row < kCells; ++row)
      for (int column = 0; column < kCells; ++column) {
        const double x = column - (kCells - 1) / 2.0, y = row - (kCells - 1) / 2.0;
        if (x * x + y * y > kCells * kCells / 4.0) continue;
        const int i = row * kOrientationSide + column;
        weights[i] = static_cast<float>(gaussian(x, 2.2) * gaussian(y, 2.2));
        inside[count++] = static_cast<uint8_t>(i);
      }
  }
};

// The angle of (x, y) in histogram bins, from 0 to kOrientationBins, to within a quarter degree.
inline F32 direction(F32 x, F32 y) {
  const F32 ax = abs(x), ay = abs(y), zero = f32(0);
  const F32 ratio = min(ax, ay) / max(max(ax, ay), f32(1));
  constexpr float kBins = kOrientationBins;
  F32 angle = ratio * (f32(kBins / 8) + f32(kBins * 0.04345f) * (f32(1) - ratio));
  angle = if_less(ax, ay, f32(kBins / 4) - angle, angle);
  angle = if_less(x, zero, f32(kBins / 2) - angle, angle);
  return if_less(y, zero, f32(kBins) - angle, angle);
}

// The smoothed histogram, with one bin of wrap-around before it and one after.
inline void orientation_histogram(const int16_t* patch, float* smooth) {
  static constexpr OrientationWindow kWindow;
  constexpr int kSize = OrientationWindow::kSize, kSide = kOrientationSide;
  int32_t bins[kSize];
  float lower[kSize], upper[kSize];
  for (int i = 0; i < kSize; i += 8) {
    const I32 falling = load_wide(patch + i + kSide + 1) - load_wide(patch + i);
    const I32 rising = load_wide(patch + i + kSide) - load_wide(patch + i + 1);
    const F32 x = to_float(falling - rising), y = to_float(falling + rising);
    const F32 weight = sqrt(x * x + y * y) * load(kWindow.weights + i), angle = direction(x, y);
    const I32 bin = to_int(angle);
    const F32 share = (angle - to_float(bin)) * weight;
    store(bins + i, bin & i32(kOrientationBins - 1));
    store(lower + i, weight - share);
    store(upper + i, share);
  }
  // Two histograms, so that neighbours with one direction do not wait on each other's sums.
  float own[kOrientationBins] = {}, next[kOrientationBins] = {}, ring[kOrientationBins + 8];
  for (int n = 0; n < kWindow.count; ++n) {
    const int i = kWindow.inside[n];
    own[bins[i]] += lower[i];
    next[bins[i]] += upper[i];
  }
  for (int i = 0; i < kOrientationBins + 8; ++i)
    ring[i] = own[(i - 2) & (kOrientationBins - 1)] + next[(i - 3) & (kOrientationBins - 1)];
  for (int i = 0; i < kOrientationBins; i += 8)
    store(smooth + 1 + i, load(ring + i) + load(ring + i + 4) + load(ring + i + 2) * f32(6) +
                              (load(ring + i + 1) + load(ring + i + 3)) * f32(4));
  smooth[0] = smooth[kOrientationBins];
  smooth[kOrientationBins + 1] = smooth[1];
}

// The angle of the highest peak, in steps. Lowe adds a keypoint for each peak nearly as high, but
// under a fixed count another extremum is worth more than a second view of this one.
inline int orient(const Plane& plane, const Extremum& at) {
  int16_t patch[PatchGrid<kOrientationSide>::kSize];
  const float step = kOrientationSpacing * at.sigma;
  sample_patch<kOrientationSide>(plane, {at.x, at.y, step, 0, 0, step}, patch);
  float smooth[kOrientationBins + 2];
  orientation_histogram(patch, smooth);
  F32 highest = load(smooth + 1);
  for (int i = 8; i < kOrientationBins; i += 8) highest = max(highest, load(smooth + 1 + i));
  float lanes[8];
  store(lanes, highest);
  const float most = std::max(std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3])),
                              std::max(std::max(lanes[4], lanes[5]), std::max(lanes[6], lanes[7])));
  const float* peak = std::find(smooth + 1, smooth + kOrientationBins, most);
  const float left = peak[-1] - *peak, right = peak[1] - *peak;
  const float offset = left + right < 0 ? (left - right) / (2 * (left + right)) : 0;
  const float bin = static_cast<float>(peak - smooth - 1) + offset;
  return static_cast<int>(bin * (kTurn / kOrientationBins) + (kTurn + 0.5f)) & (kTurn - 1);
}
