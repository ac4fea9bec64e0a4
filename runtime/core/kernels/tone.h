// Brightening a dim picture, whose detail would otherwise drown in the pyramid's rounding.

constexpr int kWhite = 255 << kPixelBits;
constexpr int kFairMean = 96 << kPixelBits;  // a picture with a lower mean is raised towards this
constexpr int kKnee = 176 << kPixelBits;  // brighter tones are compressed into the range above it
constexpr int kMostGain = 24;

inline int mean_of(const Plane& picture) {
  int64_t total = 0, count = 0;
  for (int y = 0; y < picture.height; y += 11)
    for (int x = y % 7 % picture.width; x < picture.width; x += 7)
      total += picture.row(y)[x], ++count;
  return static_cast<int>(total / count);
}

inline void brighten(const Plane& picture) {
  const int mean = std::max(mean_of(picture), kFairMean / kMostGain);
  if (mean >= kFairMean) return;
  const int knee = kKnee * mean / kFairMean;
  const I16 bend = i16(knee), whole = i16(kFairMean / mean);
  const I16 part = i16((kFairMean % mean << 15) / mean);
  const I16 slope = i16(std::min(((kWhite - kKnee) << 15) / (kWhite - knee), 32767));
  for (int16_t* at = picture.pixels; at < picture.row(picture.height); at += 16) {
    const I16 value = load(at), low = min(value, bend);
    store(at, min(low * whole + scale(low, part) + scale(value - low, slope), i16(kWhite)));
  }
}
