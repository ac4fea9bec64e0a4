// The network, in integers. A layer's outputs are the next one's `Weights`, and its own weights are
// `Codes`, so that it runs on the same products as the distances between keypoints.

// A picture of many channels, with a margin of one pixel. A value takes 16 bits: two values share
// four bytes, as in a Query. Rows have room for the pixels that a last, partly used tile computes.
struct Tensor {
  int16_t* values;
  int width, height, channels;

  Tensor(Scratch& memory, int width, int height, int channels)
      : width(width), height(height), channels(channels) {
    values = memory.reserve(static_cast<size_t>(pitch()) * (height + 2));
  }
  int pitch() const { return (width + 18) * channels; }
  int16_t* at(int x, int y) const { return values + (y + 1) * pitch() + (x + 1) * channels; }
  void clear_margin() const {
    for (const int y : {-1, height}) std::fill(at(-1, y), at(width + 1, y), int16_t{0});
    for (int y = 0; y < height; ++y)
      for (const int x : {-1, width}) std::fill_n(at(x, y), channels, int16_t{0});
  }
};

inline void store_as_weights(int16_t* to, I16 values) {
  const I32 pairs = dot_pairs(min(max(values, i16(0)), i16(kMostActive)), as_pairs(i32(0x1000001)));
  store(to, as_pairs(pairs + (pairs << 16)));
}

struct Moments {
  float mean, gain;
};

// For each cell, over the 3 x 3 cells around it: the mean, and what scales the contrast to 16.
inline std::vector<Moments> local_moments(const Plane& picture) {
  constexpr float kLeastContrast = 0.02f * kWhite, kPixels = 9 * kCellSide * kCellSide;
  const int columns = picture.width / kCellSide, rows = picture.height / kCellSide;
  std::vector<std::pair<float, float>> sums;
  for (int y = 0; y < picture.height; y += kCellSide)
    for (int x = 0; x < picture.width; x += kCellSide) {
      F32 total = f32(0), squares = f32(0);
      for (int i = 0; i < kCellSide; ++i) {
        const F32 values = to_float(load_wide(picture.row(y + i) + x));
        total = total + values, squares = squares + values * values;
      }
      sums.emplace_back(sum(total) / kPixels, sum(squares) / kPixels);
    }
  std::vector<Moments> moments;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      float mean = 0, squares = 0;
      for (const int y : {std::max(row - 1, 0), row, std::min(row + 1, rows - 1)})
        for (const int x : {std::max(column - 1, 0), column, std::min(column + 1, columns - 1)})
          mean += sums[y * columns + x].first, squares += sums[y * columns + x].second;
      const float contrast = std::sqrt(std::max(squares - mean * mean, 0.0f));
      moments.push_back({mean, 16 / (contrast + kLeastContrast)});
    }
  return moments;
}

// The network's input: the picture less its local mean and over its local contrast, about 64.
inline void level(const Plane& picture, std::vector<int16_t>& all, const Tensor& out) {
  static constexpr float kBefore[8] = {0.4375f, 0.3125f, 0.1875f, 0.0625f, 0, 0, 0, 0};
  static constexpr float kAfter[8] = {0, 0, 0, 0, 0.0625f, 0.1875f, 0.3125f, 0.4375f};
  const int columns = picture.width / kCellSide, rows = picture.height / kCellSide;
  const std::vector<Moments> moments = local_moments(picture);
  std::vector<Moments> line(columns + 2);
  all.assign((picture.width + 16) * (picture.height + 2), 64);
  for (int y = -1; y <= picture.height; ++y) {
    int16_t* const levels = &all[(y + 1) * (picture.width + 16)];
    if (y >= 0 && y < picture.height) {
      const int row = y / kCellSide, within = y % kCellSide;
      const int other = std::clamp(row + (within < 4 ? -1 : 1), 0, rows - 1);
      const float share = kBefore[within] + kAfter[within];
      for (int x = 0; x < columns; ++x) {
        const Moments own = moments[row * columns + x], near = moments[other * columns + x];
        line[x + 1] = {own.mean + share * (near.mean - own.mean),
                       own.gain + share * (near.gain - own.gain)};
      }
      line[0] = line[1], line[columns + 1] = line[columns];
      for (int x = 0; x < columns; ++x) {
        const auto blended = [&](float Moments::* part) {
          const F32 own = f32(line[x + 1].*part);
          return own + load(kBefore) * (f32(line[x].*part) - own) +
                 load(kAfter) * (f32(line[x + 2].*part) - own);
        };
        const F32 values = to_float(load_wide(picture.row(y) + kCellSide * x));
        store(&levels[1 + kCellSide * x],
              to_int((values - blended(&Moments::mean)) * blended(&Moments::gain) + f32(64.5f)));
      }
    }
    for (int x = 0; x < picture.width + 16; x += 16)
      store_as_weights(out.at(x - 1, y), load(&levels[x]));
  }
}

// So many blocks of outputs, from `first`, for a few pixels at a time.
template <int kBlocks>
bool convolve(const Layer& layer, int first, bool last, const Tensor& in, const Tensor& out,
              Scratch& memory, const Stop& stop) {
  constexpr int kPixels = std::min(kQueriesAtOnce * kBlocksAtOnce / kBlocks, 8);
  const int rows = layer.rows(), run = rows / layer.size, step = 2 * layer.stride * in.channels;
  Codes* const codes = reinterpret_cast<Codes*>(memory.reserve(rows * kBlocks * sizeof(Codes) / 2));
  for (int i = 0; i < rows * kBlocks; ++i)
    new (codes + i) Codes(signed_codes(
        unpack_codes(layer.codes + ((first + i % kBlocks) * rows + i / kBlocks) * kRowBytes)));
  const int reach = layer.size > 1, pitch = 2 * in.pitch(), channels = out.channels;
  const int16_t *factors = &layer.factors[first * kBlock], *biases = &layer.biases[first * kBlock];
  for (int y = 0; y < out.height; ++y) {
    if (y % 4 == 0 && stop.reached()) return false;
    const int8_t* window = reinterpret_cast<int8_t*>(in.at(-reach, y * layer.stride - reach));
    int16_t* to = out.at(0, y) + first * kBlock;
    for (int x = 0; x < out.width; x += kPixels, window += kPixels * step) {
      Sums sums[kPixels][kBlocks] = {};
      const Codes* code = codes;
      for (int line = 0; line < layer.size; ++line)
        for (const int8_t *at = window + line * pitch, *end = at + 8 * run; at < end; at += 8) {
          for (int p = 0; p < kPixels; ++p) {
            const Weights values = load_weights(at + p * step);
            for (int b = 0; b < kBlocks; ++b)
              sums[p][b] = add_signed_products(sums[p][b], code[b], values);
          }
          code += kBlocks;
        }
      for (int p = 0; p < kPixels; ++p, to += channels)
        for (int b = 0; b < kBlocks; ++b) {
          const I16 values =
              scale(narrowed(sums[p][b]), load(factors + b * kBlock)) + load(biases + b * kBlock);
          last ? store(to + b * kBlock, values) : store_as_weights(to + b * kBlock, values);
        }
    }
  }
  return true;
}

// Each pixel of `near`, and then that of `wide`, which has half its size, by linear interpolation.
inline void join(const Tensor& near, const Tensor& wide, const Tensor& out) {
  const auto bytes = [&](int x, int y) {
    return reinterpret_cast<const uint8_t*>(
        wide.at(std::min(x / 2, wide.width - 1), std::min(y / 2, wide.height - 1)));
  };
  const int count = 2 * wide.channels;
  for (int y = 0; y < out.height; ++y)
    for (int x = 0; x < out.width; ++x) {
      const uint8_t *a = bytes(x, y), *b = bytes(x + 1, y), *c = bytes(x, y + 1),
                    *d = bytes(x + 1, y + 1);
      uint8_t* __restrict to =
          reinterpret_cast<uint8_t*>(std::copy_n(near.at(x, y), near.channels, out.at(x, y)));
      for (int i = 0; i < count; ++i)
        to[i] = static_cast<uint8_t>((uint8_t(a[i] + b[i]) + uint8_t(c[i] + d[i]) + 2) >> 2);
    }
  out.clear_margin();
}

inline void read_cells(const Tensor& outputs, CellField& field) {
  field.columns = outputs.width, field.rows = outputs.height;
  field.worths.clear();
  field.descriptors.resize(static_cast<size_t>(field.columns) * field.rows * kDimensions);
  for (int y = 0; y < field.rows; ++y)
    for (int x = 0; x < field.columns; ++x) {
      F32 values[kDimensions / 8];
      for (int i = 0; i < kDimensions / 8; ++i)
        values[i] = to_float(load_wide(outputs.at(x, y) + 8 * i));
      store_at_length(values, kCellLength, &field.descriptors[field.worths.size() * kDimensions]);
      field.worths.push_back(outputs.at(x, y)[kDimensions]);
    }
}

bool run_network(const Network& network, const Plane& picture, CellField& field, const Stop& stop) {
  constexpr int kGroup = std::min({kQueriesAtOnce, kBlocksAtOnce, 2});  // as the registers allow
  brighten(picture);
  // Two of the three buffers take turns. The third holds the layer that is joined later.
  Scratch *used = field.layers, *spare = used + 1, *held = used + 2;
  Tensor in(*used, picture.width, picture.height, 1), near = in;
  level(picture, field.levels, in);
  const std::vector<Layer>& layers = network.layers;
  for (int number = 0; number < static_cast<int>(layers.size()); ++number) {
    const Layer& layer = layers[number];
    if (layer.joined >= 0) {
      const Tensor both(*spare, near.width, near.height, layer.inputs);
      join(near, in, both);
      in = both, std::swap(used, spare);
    }
    const bool last = &layer == &layers.back();
    const bool kept = std::any_of(layers.begin(), layers.end(),
                                  [&](const Layer& later) { return later.joined == number; });
    const Tensor out(kept ? *held : *spare, in.width / layer.stride, in.height / layer.stride,
                     layer.outputs);
    const int group = layer.outputs / kBlock % kGroup == 0 ? kGroup : 1;
    for (int first = 0; first < layer.outputs / kBlock; first += group)
      if (!(group > 1 ? convolve<kGroup> : convolve<1>)(layer, first, last, in, out, field.weights,
                                                        stop))
        return false;
    out.clear_margin();
    in = out, near = kept ? out : near, std::swap(used, spare);
  }
  read_cells(in, field);
  return true;
}
