// The Gaussian pyramid (Lowe 2004, section 3) in 16-bit fixed point, with no doubling.

constexpr float kBaseSigma = 1.6f;
constexpr int kLeastSide = 16;  // of an octave

// The tails are cut near 2.6 sigma, and the curve widened until its variance is right again.
template <int kRadius>
constexpr std::array<int16_t, kRadius + 1> gaussian_taps(double wanted) {
  double sigma = wanted, total = 1;
  for (int round = 0; round < 12; ++round) {
    double variance = 0;
    total = 1;
    for (int i = 1; i <= kRadius; ++i)
      total += 2 * gaussian(i, sigma), variance += 2 * i * i * gaussian(i, sigma);
    sigma *= 1 + (1 - variance / total / (wanted * wanted)) / 2;
  }
  std::array<int16_t, kRadius + 1> taps{};
  int centre = 32768;
  for (int i = 1; i <= kRadius; ++i) {
    taps[i] = static_cast<int16_t>(32768 * gaussian(i, sigma) / total + 0.5);
    centre -= 2 * taps[i];
  }
  taps[0] = static_cast<int16_t>(centre);
  return taps;
}

// Layer k has a blur of 1.6 * 2^(k/3). These add what is missing to the layer before it, or to a
// picture that is taken to have a blur of 0.5. A layer that is already smooth holds no detail that
// could fall between taps, so later filters skip pixels: each sigma is over the taps' spacing.
constexpr auto kTaps0 = gaussian_taps<4>(1.5199);
constexpr auto kTaps1 = gaussian_taps<3>(1.2263);
constexpr auto kTaps2 = gaussian_taps<2>(1.5450 / 2);
constexpr auto kTaps3 = gaussian_taps<3>(1.9466 / 2);
constexpr auto kTaps4 = gaussian_taps<2>(2.4525 / 3);
constexpr auto kTaps5 = gaussian_taps<2>(3.0900 / 4);

// Separable, with the edge pixels repeated. `buffer` has room for two rows and their margins: one
// is filled while the other is read, since a load that spans two fresh stores stalls.
template <int kSpacing, size_t kCount>
bool blur(const Plane& source, const Plane& target, const std::array<int16_t, kCount>& taps,
          int16_t* buffer, const Stop& stop) {
  constexpr int kRadius = static_cast<int>(kCount) - 1;
  const int width = source.width, height = source.height, stride = source.stride;
  I16 weights[kCount];
  for (int i = 0; i <= kRadius; ++i) weights[i] = i16(taps[i]);
  for (int y = 0; y <= height; ++y) {
    if (y % 32 == 0 && stop.reached()) return false;
    if (y < height) {
      int16_t* line = buffer + 16 + (y & 1) * (stride + 32);
      const int16_t* rows[2 * kRadius + 1];
      for (int i = -kRadius; i <= kRadius; ++i)
        rows[kRadius + i] = source.row(std::clamp(y + i * kSpacing, 0, height - 1));
      for (int x = 0; x < stride; x += 16) {
        I16 total = scale(load(rows[kRadius] + x), weights[0]);
        for (int i = 1; i <= kRadius; ++i)
          total =
              total + scale(load(rows[kRadius - i] + x) + load(rows[kRadius + i] + x), weights[i]);
        store(line + x, total);
      }
      const I16 last = i16(line[width - 1]);
      store(line - 16, i16(line[0]));
      store(line + width, last);
      store(line + stride, last);
    }
    if (y > 0) {
      const int16_t* line = buffer + 16 + (~y & 1) * (stride + 32);
      int16_t* out = target.row(y - 1);
      for (int x = 0; x < stride; x += 16) {
        I16 total = scale(load(line + x), weights[0]);
        for (int i = 1; i <= kRadius; ++i)
          total = total +
                  scale(load(line + x - i * kSpacing) + load(line + x + i * kSpacing), weights[i]);
        store(out + x, total);
      }
    }
  }
  return true;
}

inline void halve(const Plane& source, const Plane& target) {
  for (int y = 0; y < target.height; ++y) {
    const int16_t* in = source.row(2 * y);
    for (int x = 0; x < target.stride; x += 16) {
      const I16 second = 2 * x + 16 < source.stride ? load(in + 2 * x + 16) : i16(0);
      store(target.row(y) + x, even_lanes(load(in + 2 * x), second));
    }
  }
}

// The mean of each square of four pixels.
inline void average_squares(const Plane& source, const Plane& target) {
  const int paired = std::min(source.stride / 2, target.stride), stride = target.stride;
  for (int y = 0; y < target.height; ++y) {
    const int16_t *upper = source.row(2 * y), *lower = source.row(2 * y + 1);
    int16_t* out = target.row(y);
    for (int x = 0; x < paired; x += 8)
      store(out + x, dot_pairs(load(upper + 2 * x) + load(lower + 2 * x), i16(1)) >> 2);
    for (int x = paired; x < stride; x += 8) store(out + x, i32(0));
  }
}

inline void lay_out_pyramid(Workspace& work, bool chained) {
  work.octaves.clear();
  size_t size = 0;
  for (int width = work.picture.width, height = work.picture.height;
       std::min(width, height) >= kLeastSide;) {
    const size_t index = work.octaves.size();
    Octave& octave = work.octaves.emplace_back();
    octave.zoom = static_cast<float>(1 << index);
    octave.offset = chained || index == 0 ? 0 : 0.5f;
    for (Plane& layer : octave.layers) {
      layer = {nullptr, width, height, round_up(width, 16)};
      size += static_cast<size_t>(layer.stride) * height;
    }
    const int odd = chained || index > 0;
    width = (width + odd) / 2, height = (height + odd) / 2;
  }
  int16_t* next = work.pyramid_memory.reserve(size);
  for (Octave& octave : work.octaves)
    for (Plane& layer : octave.layers) {
      layer.pixels = next;
      next += static_cast<size_t>(layer.stride) * layer.height;
    }
}

inline bool build_octave(Workspace& work, size_t index, bool chained, const Stop& stop) {
  const Plane* layers = work.octaves[index].layers;
  int16_t* buffer = work.rows.reserve(2 * (layers[0].stride + 32));
  const bool averaged = index == 1 && !chained;
  if (averaged) average_squares(work.picture, layers[1]);
  if (index > 0 && !averaged)
    halve(work.octaves[index - 1].layers[kIntervals], layers[0]);
  else if (!blur<1>(averaged ? layers[1] : work.picture, layers[0], kTaps0, buffer, stop))
    return false;
  return blur<1>(layers[0], layers[1], kTaps1, buffer, stop) &&
         blur<2>(layers[1], layers[2], kTaps2, buffer, stop) &&
         blur<2>(layers[2], layers[3], kTaps3, buffer, stop) &&
         blur<3>(layers[3], layers[4], kTaps4, buffer, stop) &&
         blur<4>(layers[4], layers[5], kTaps5, buffer, stop);
}
