// Grey and resizing in one pass: rows are blended as plain bytes, whatever their channels, and the
// weights that blend columns carry the luma weights too.

// The source pixels behind one target pixel: a box when shrinking, a tent when enlarging, both of
// which are the overlap of each source pixel with a window at least one pixel wide.
struct Window {
  double from, to;

  Window(int index, int source, int target) {
    const double step = static_cast<double>(source) / target, half = std::max(step, 1.0) / 2;
    from = std::max((index + 0.5) * step - half, 0.0);
    to = std::min((index + 0.5) * step + half, static_cast<double>(source));
  }
  int first() const { return static_cast<int>(from); }
  int count() const { return static_cast<int>(std::ceil(to)) - first(); }
  // The share of the window that lies before source pixel i.
  double before(int i) const { return std::clamp((i - from) / (to - from), 0.0, 1.0); }
};

constexpr int kColumnBits = 14;
// Up to so many taps of a grey row are gathered in pairs. More are summed as whole vectors.
constexpr int kMostPairedTaps = 4;

// Fills first_taps and tap_weights, and returns the weights for each target pixel and plane.
inline int plan_columns(Workspace& work, const Frame& frame, const RowLayout& layout, int width) {
  static constexpr double kLumaBefore[4] = {0, 0.299, 0.886, 1};  // ITU-R BT.601, summed
  int widest = 1;
  for (int x = 0; x < width; ++x) widest = std::max(widest, Window(x, frame.width, width).count());
  const bool by_pairs = layout.grey() && widest <= kMostPairedTaps;
  const int taps = round_up(widest * layout.pixel, by_pairs ? 2 : 16);
  work.first_taps.assign(round_up(width, 16), 0);
  work.tap_weights.assign(work.first_taps.size() * taps * layout.planes, 0);
  for (int x = 0; x < width; ++x) {
    const Window window(x, frame.width, width);
    work.first_taps[x] = window.first() * layout.pixel;
    // Pairs of taps are laid out for eight target pixels at a time.
    const int start = by_pairs ? x / 8 * 8 * taps + x % 8 * 2 : x * taps * layout.planes;
    int16_t* weights = &work.tap_weights[start];
    // Rounding the running total, not each weight, keeps a flat picture exactly flat.
    int given = 0;
    for (int i = 0, count = window.count(); i < count; ++i) {
      const double from = window.before(window.first() + i);
      const double share = window.before(window.first() + i + 1) - from;
      for (int c = 0; c < frame.channels; ++c) {
        const double part = frame.channels == 1 ? 1 : kLumaBefore[c + 1];
        const int total = static_cast<int>((from + share * part) * (1 << kColumnBits) + 0.5);
        const int tap = c % layout.planes * taps + i * layout.pixel + layout.channel[c];
        int16_t& weight = weights[by_pairs ? tap / 2 * 16 + tap % 2 : tap];
        weight = static_cast<int16_t>(weight + total - given);
        given = total;
      }
    }
  }
  return taps;
}

inline const uint8_t* read_row(Workspace& work, const Frame& frame, const RowLayout& layout,
                               int y) {
  const uint8_t* row = frame.pixels + y * frame.row_stride;
  if (layout.in_place) return row + layout.start;
  uint8_t* packed = work.packed_row.data();
  for (int x = 0; x < frame.width; ++x)
    for (int c = 0; c < frame.channels; ++c)
      *packed++ = row[x * frame.pixel_stride + c * frame.channel_stride];
  return work.packed_row.data();
}

// sums += weight * bytes, where the weights of all rows add up to 1 << kPixelBits.
template <bool kFirst>
void add_row(const uint8_t* bytes, int count, int weight, int16_t* sums) {
  const I16 factor = i16(weight);
  int x = 0;
  for (; x + 16 <= count; x += 16)
    store(sums + x, kFirst ? load(bytes + x) * factor : load(sums + x) + load(bytes + x) * factor);
  for (; x < count; ++x) sums[x] = static_cast<int16_t>((kFirst ? 0 : sums[x]) + bytes[x] * weight);
}

inline void blend_rows(Workspace& work, const Frame& frame, const RowLayout& layout,
                       const Window& window, int limit, int16_t* sums, int pitch) {
  const int count = window.count(), rows = std::min({count, limit, kMaxRows});
  int given = 0;
  for (int i = 0; i < rows; ++i) {
    // Each row read stands for a run of rows, and is the middle one of them.
    const int from = window.first() + i * count / rows,
              to = window.first() + (i + 1) * count / rows;
    const int total = static_cast<int>(window.before(to) * (1 << kPixelBits) + 0.5);
    const uint8_t* bytes = read_row(work, frame, layout, (from + to - 1) / 2);
    for (int plane = 0; plane < layout.planes; ++plane)
      (i == 0 ? add_row<true> : add_row<false>)(bytes + plane * frame.channel_stride, layout.bytes,
                                                total - given, sums + plane * pitch);
    given = total;
  }
}

template <int kPairs>
void blend_pairs(const Workspace& work, const int16_t* sums, int, int, int16_t* target) {
  const int16_t* weights = work.tap_weights.data();
  const int32_t* firsts = work.first_taps.data();
  const I32 half = i32(1 << (kColumnBits - 1));
  for (size_t x = 0, count = work.first_taps.size(); x < count; x += 8) {
    I32 total = half;
    for (int pair = 0; pair < kPairs; ++pair, weights += 16)
      total = total + dot_pairs(gather_pairs(sums + 2 * pair, firsts + x), load(weights));
    store(target + x, total >> kColumnBits);
  }
}

template <int kPlanes>
void blend_columns(const Workspace& work, const int16_t* sums, int pitch, int taps,
                   int16_t* target) {
  const int16_t* weights = work.tap_weights.data();
  const int32_t* firsts = work.first_taps.data();
  const I32 half = i32(1 << (kColumnBits - 1));
  for (size_t x = 0, count = work.first_taps.size(); x < count; x += 8) {
    I32 totals[8];
    for (int lane = 0; lane < 8; ++lane) {
      const int16_t* source = sums + firsts[x + lane];
      I32 total = i32(0);
      for (int plane = 0; plane < kPlanes; ++plane, source += pitch, weights += taps) {
        total = add_dot(total, load(source), load(weights));
        for (int i = 16; i < taps; i += 16)
          total = add_dot(total, load(source + i), load(weights + i));
      }
      totals[lane] = total;
    }
    store(target + x, (sum_each(totals) + half) >> kColumnBits);
  }
}

inline Plane plane_in(Scratch& memory, const FramePlan& plan) {
  const int stride = round_up(plan.width, 16);
  return {memory.reserve(static_cast<size_t>(stride) * plan.height), plan.width, plan.height,
          stride};
}

// Room for a new picture. The workspace has none until the caller has drawn all of it.
Plane begin_picture(Workspace& work, const FramePlan& plan) {
  work.forget_keypoints();
  work.octaves.clear();
  work.picture = {};
  return plane_in(work.picture_memory, plan);
}

inline bool draw(Workspace& work, const Frame& frame, const FramePlan& plan, const Plane& picture,
                 const Stop& stop) {
  const int stride = picture.stride;
  const RowLayout layout(frame);
  const bool same_columns = frame.width == plan.width && layout.grey();
  const int taps = same_columns ? 0 : plan_columns(work, frame, layout, plan.width);
  const int pitch = layout.bytes + taps;
  int16_t* sums = work.rows.reserve(pitch * layout.planes);
  std::fill_n(sums, pitch * layout.planes, int16_t{0});
  if (!layout.in_place) work.packed_row.resize(layout.bytes);

  const auto blend = taps == 2                 ? blend_pairs<1>
                     : taps == kMostPairedTaps ? blend_pairs<kMostPairedTaps / 2>
                     : layout.planes > 1       ? blend_columns<3>
                                               : blend_columns<1>;
  const int rows_between_polls = layout.in_place ? std::max(1, 16384 / layout.bytes) : 1;
  for (int y = 0; y < plan.height; ++y) {
    if (y % rows_between_polls == 0 && stop.reached()) return false;
    const Window window(y, frame.height, plan.height);
    blend_rows(work, frame, layout, window, plan.rows, same_columns ? picture.row(y) : sums, pitch);
    if (same_columns)
      std::fill(picture.row(y) + plan.width, picture.row(y) + stride, int16_t{0});
    else
      blend(work, sums, pitch, taps, picture.row(y));
  }
  return true;
}

// In bands, so that what is read down a column stays in the cache for the next.
inline bool put_right(const Plane& drawn, const AsStored& stored, const Plane& picture,
                      const Stop& stop) {
  const int16_t* origin = drawn.pixels + (stored.reversed ? drawn.width - 1 : 0);
  ptrdiff_t across = stored.reversed ? -1 : 1, down = drawn.stride;
  if (stored.transposed) std::swap(across, down);
  for (int left = 0; left < picture.stride; left += 16) {
    if (left % 64 == 0 && stop.reached()) return false;
    const int count = std::min(16, picture.width - left);
    for (int y = 0; y < picture.height; ++y) {
      const int16_t* from = origin + y * down + left * across;
      int16_t* to = picture.row(y) + left;
      if (count < 16) store(to, i16(0));
      for (int x = 0; x < count; ++x) to[x] = from[x * across];
    }
  }
  return true;
}

bool shrink(Workspace& work, const Frame& frame, const FramePlan& plan, const Stop& stop) {
  const Plane picture = begin_picture(work, plan);
  const AsStored stored(frame);
  if (stored.transposed || stored.reversed) {
    const FramePlan own = stored.transposed ? FramePlan{plan.height, plan.width, plan.rows} : plan;
    const Plane drawn = plane_in(work.pyramid_memory, own);
    if (!draw(work, stored.frame, own, drawn, stop) || !put_right(drawn, stored, picture, stop))
      return false;
  } else if (!draw(work, frame, plan, picture, stop)) {
    return false;
  }
  work.picture = picture;
  return true;
}
