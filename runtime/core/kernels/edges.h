// The cells of an edge map, from a picture's gradients.

// The picture has kEdgeSamples pixels to a cell, one more for the last cells' far border, and a
// margin of one. Pixels on a border between cells count half for each.
void pool_edges(const Plane& picture, int columns, int rows, EdgeCell* cells) {
  constexpr int kChannels = 5, kWidest = round_up(kEdgeSamples * EdgeGrid::kAcross, 8);
  constexpr float kUnit = 1.0f / (kEdgeSamples * kEdgeSamples * (2 << kPixelBits));
  float sums[kChannels][kWidest];
  for (int row = 0; row < rows; ++row) {
    for (int x = 0; x <= kEdgeSamples * columns; x += 8) {
      F32 total[kChannels] = {f32(0), f32(0), f32(0), f32(0), f32(0)};
      for (int y = 0; y <= kEdgeSamples; ++y) {
        const int16_t* at = picture.row(kEdgeSamples * row + y + 1) + x + 1;
        const F32 weight = f32(y % kEdgeSamples == 0 ? kUnit / 2 : kUnit);
        const F32 u = to_float(load_wide(at + 1) - load_wide(at - 1)) * weight;
        const F32 v =
            to_float(load_wide(at + picture.stride) - load_wide(at - picture.stride)) * weight;
        const F32 length = sqrt(u * u + v * v), unit = f32(1) / max(length, f32(1e-6f));
        const F32 parts[kChannels] = {length, u, v, (u * u - v * v) * unit, (u + u) * v * unit};
        for (int i = 0; i < kChannels; ++i) total[i] = total[i] + parts[i];
      }
      for (int i = 0; i < kChannels; ++i) store(sums[i] + x, total[i]);
    }
    for (int column = 0; column < columns; ++column) {
      const auto pooled = [&](int channel) {
        const float* at = sums[channel] + kEdgeSamples * column;
        float total = (at[0] + at[kEdgeSamples]) / 2;
        for (int x = 1; x < kEdgeSamples; ++x) total += at[x];
        return total;
      };
      const float strength = pooled(0), unit = 1 / std::max(strength, 1e-3f);
      *cells++ = {strength,
                  {pooled(1) * unit, pooled(2) * unit, pooled(3) * unit, pooled(4) * unit}};
    }
  }
}
