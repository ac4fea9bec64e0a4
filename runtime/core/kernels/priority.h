// The order in which extrema are described: strong and large ones first, spread over the picture.

constexpr int kPriorities = 2048;

// contrast * sigma^(1/4) / brightness^(3/8). The division lets shaded parts compete with sunlit
// ones.
inline int16_t strength_of(float contrast, float sigma, int brightness) {
  const int light = log_steps(static_cast<float>(brightness + (16 << kPixelBits)));
  const int steps = log_steps(contrast) + log_steps(sigma) / 4 - light * 3 / 8;
  return static_cast<int16_t>(std::clamp(steps + kPriorities / 2, 0, kPriorities - 1));
}

// A counting sort of the extrema not yet described, highest first, that keeps ties in their order.
inline void sort_extrema(Workspace& work, int16_t Extremum::* key) {
  const size_t first = work.keypoints.size(), count = work.extrema.size();
  std::array<uint32_t, kPriorities> starts{};
  for (size_t i = first; i < count; ++i) ++starts[work.extrema[i].*key];
  uint32_t next = static_cast<uint32_t>(first);
  for (int priority = kPriorities - 1; priority >= 0; --priority) {
    const uint32_t alike = starts[priority];
    starts[priority] = next;
    next += alike;
  }
  work.reordered.resize(count);
  for (size_t i = 0; i < count; ++i)
    work.reordered[i < first ? i : starts[work.extrema[i].*key]++] = work.extrema[i];
  work.extrema.swap(work.reordered);
}

// Lowers each extremum's priority a little for every better one in the same cell of a grid.
inline void spread_out(Workspace& work) {
  constexpr int kCells = 8;
  std::array<int, kCells * kCells> ahead{};
  const float per_pixel =
      kCells / static_cast<float>(std::max(work.picture.width, work.picture.height));
  sort_extrema(work, &Extremum::strength);
  for (Extremum& extremum : work.extrema) {
    const float factor = per_pixel * static_cast<float>(1 << extremum.octave);
    const int column = std::min(static_cast<int>(extremum.x * factor), kCells - 1);
    const int row = std::min(static_cast<int>(extremum.y * factor), kCells - 1);
    const int loss = log_steps(1 + static_cast<float>(ahead[row * kCells + column]++) / 4) / 2;
    extremum.priority = static_cast<int16_t>(std::max(extremum.strength - loss, 0));
  }
  sort_extrema(work, &Extremum::priority);
}
