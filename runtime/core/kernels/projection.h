// From 128 values to 48, scaled to one length.

inline void store_at_length(const F32* values, float length, int8_t* out) {
  F32 squares = f32(0);
  for (int i = 0; i < kDimensions / 8; ++i) squares = squares + values[i] * values[i];
  const F32 factor = f32(length / std::max(std::sqrt(sum(squares)), 1.0f));
  uint8_t shifted[kDimensions];
  for (int i = 0; i < kDimensions / 8; ++i)
    store(shifted + 8 * i, to_int(values[i] * factor + f32(128.5f)));
  for (int i = 0; i < kDimensions; ++i) out[i] = static_cast<int8_t>(shifted[i] - 128);
}

void project(const Projection& projection, const uint8_t* descriptors, size_t count, int8_t* out) {
  for (size_t n = 0; n < count; ++n, descriptors += kSiftSize, out += kDimensions) {
    I16 values[kSiftSize / 16];
    for (int i = 0; i < kSiftSize / 16; ++i) values[i] = load(descriptors + 16 * i);
    F32 projected[kDimensions / 8];
    const int16_t* row = projection.matrix.data;
    for (int group = 0; group < kDimensions / 8; ++group) {
      I32 totals[8];
      for (I32& total : totals) {
        total = dot_pairs(values[0], load(row));
        for (int i = 1; i < kSiftSize / 16; ++i)
          total = add_dot(total, values[i], load(row + 16 * i));
        row += kSiftSize;
      }
      projected[group] =
          to_float(sum_each(totals)) - to_float(load(projection.offset.data + 8 * group));
    }
    store_at_length(projected, kLength, out);
  }
}
