// One patch from frame to frame (Lucas and Kanade 1981), whatever happens to brightness and
// contrast. The patch's rim serves only for gradients.

constexpr int kFlowSide = 11, kFlowSize = 104;  // the vectors that hold all rows but the outer two
constexpr float kFlowArea = (kFlowSide - 2) * (kFlowSide - 2);
constexpr float kFinestFlow = 0.04f;  // pixels: no patch is found more precisely

inline constexpr std::array<float, kFlowSize> kFlowInside = [] {
  std::array<float, kFlowSize> inside{};
  for (int i = 0; i < kFlowSide * (kFlowSide - 2); ++i)
    inside[i] = i % kFlowSide > 0 && i % kFlowSide < kFlowSide - 1;
  return inside;
}();

Flow follow_patch(const Plane& before, const Patch& at, const Plane& now, float x, float y) {
  constexpr int kVectors = kFlowSize / 8, kMiddle = kFlowSide * kFlowSide / 2;
  int16_t patch[PatchGrid<kFlowSide>::kSize];
  const auto inner = [&](int vector, int offset) {
    return to_float(load_wide(patch + kFlowSide + 8 * vector + offset) - i32(patch[kMiddle])) *
           load(&kFlowInside[8 * vector]);
  };
  const auto total = [&](auto term) {
    F32 lanes = f32(0);
    for (int i = 0; i < kVectors; ++i) lanes = lanes + term(i);
    return sum(lanes);
  };
  const auto dot = [&](const F32* a, const F32* b) {
    return total([&](int i) { return a[i] * b[i]; });
  };
  const auto centre = [&](F32* values) {
    const F32 mean = f32(total([&](int i) { return values[i]; }) / kFlowArea);
    for (int i = 0; i < kVectors; ++i) values[i] = values[i] - mean * load(&kFlowInside[8 * i]);
  };

  sample_patch<kFlowSide>(before, at, patch);
  F32 own[kVectors], across[kVectors], down[kVectors], seen[kVectors];
  for (int i = 0; i < kVectors; ++i) {
    own[i] = inner(i, 0);
    across[i] = inner(i, 1) - inner(i, -1);
    down[i] = inner(i, kFlowSide) - inner(i, -kFlowSide);
  }
  centre(own), centre(across), centre(down);
  const float power = dot(own, own), noise = 24 + static_cast<float>(patch[kMiddle]) / 256;
  const float xx = dot(across, across), xy = dot(across, down), yy = dot(down, down);
  if (power < kFlowArea * noise * noise || !(xx + yy > 0)) return {x, y, 0, 0, 0, 0};
  const float own_x = dot(own, across), own_y = dot(own, down);
  // Along an edge, the patch stays where it is.
  const float a = xx + 0.02f * (xx + yy), c = yy + 0.02f * (xx + yy), unit = 2 / (a * c - xy * xy);

  float correlation = 0;
  for (int round = 0; round < 5; ++round) {
    sample_patch<kFlowSide>(now, {x, y, 1, 0, 0, 1}, patch);
    for (int i = 0; i < kVectors; ++i) seen[i] = inner(i, 0);
    centre(seen);
    const float gain = std::sqrt(power / (dot(seen, seen) + 1));
    correlation = gain * dot(seen, own) / power;
    const float u = own_x - gain * dot(seen, across), v = own_y - gain * dot(seen, down);
    const float step_x = std::clamp((c * u - xy * v) * unit, -1.5f, 1.5f),
                step_y = std::clamp((a * v - xy * u) * unit, -1.5f, 1.5f);
    x += step_x, y += step_y;
    if (step_x * step_x + step_y * step_y < 0.03f) break;
  }
  // The errors of neighbouring pixels are correlated, so the patch counts as a fifth as many
  // samples.
  const float misfit = 2 * std::max(1 - correlation, 0.0f) * power / kFlowArea + noise * noise;
  const float firm = 1 / (4 * 5 * misfit + kFinestFlow * kFinestFlow * (xx + yy));
  return {x, y, xx * firm, xy * firm, yy * firm, correlation};
}
