// The order in which extrema are described: strong and large ones first, spread over the picture.

constexpr int kPriorities = 2048;

// 64 * log2(value), to within 6, read off the float's own bits.
inline int log_steps(float value) {
  int32_t pattern;
  std::memcpy(&pattern, &value, sizeof pattern);
  return (pattern >> 17) - 127 * 64;
}

// contrast * sigma^(1/4) / brightness^(3/8): the last so that shade can compete with sun.
inline int16_t priority_of(float contrast, float sigma, int brightness) {
  const int light = log_steps(static_cast<float>(brightness + (16 << kPixelBits)));
  const int steps = log_steps(contrast) + log_steps(sigma) / 4 - light * 3 / 8;
  return static_cast<int16_t>(std::clamp(steps + kPriorities / 2, 0, kPriorities - 1));
}

// A counting sort, highest first, that keeps ties in the order found.
inline void sort_by_priority(Workspace& work) {
  std::array<uint32_t, kPriorities> starts{};
  for (const Extremum& extremum : work.extrema) ++starts[extremum.priority];
  uint32_t next = 0;
  for (int priority = kPriorities - 1; priority >= 0; --priority) {
    const uint32_t count = starts[priority];
    starts[priority] = next;
    next += count;
  }
  work.reordered.resize(work.extrema.size());
  for (const Extremum& extremum : work.extrema)
    work.reordered[starts[extremum.priority]++] = extremum;
  work.extrema.swap(work.reordered);
}

// Each extremum gives way a little for every better one in its cell of a grid.
inline void spread_out(Workspace& work) {
  constexpr int kCells = 8;
  std::array<int, kCells * kCells> ahead{};
  const float per_pixel =
      kCells / static_cast<float>(std::max(work.picture.width, work.picture.height));
  sort_by_priority(work);
  for (Extremum& extremum : work.extrema) {
    const float factor = per_pixel * static_cast<float>(1 << extremum.octave);
    const int column = std::min(static_cast<int>(extremum.x * factor), kCells - 1);
    const int row = std::min(static_cast<int>(extremum.y * factor), kCells - 1);
    const int loss = log_steps(1 + static_cast<float>(ahead[row * kCells + column]++) / 4) / 2;
    extremum.priority = static_cast<int16_t>(std::max(extremum.priority - loss, 0));
  }
  sort_by_priority(work);
}
