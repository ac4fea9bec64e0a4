// The likeness of two signatures: the aggregated selective match kernel (Tolias, Avrithis and
// Jegou 2013). Each word that both hold adds the cube of (agreeing - differing) signs, if positive.
// A word is 47 signs and, in the top bit of its last part, whether it is held.

bool compare(const Signatures& stored, const int16_t* signature, int32_t* likeness,
             const Stop& stop) {
  constexpr int kSigns = kDimensions - 1;
  constexpr size_t kRun = 1024;  // signatures whose sums stay in the nearest cache
  const size_t pitch = stored.pitch(), row = stored.count;
  const I16 zero = i16(0), low = as_pairs(i32(0xffff)), high = as_pairs(i32(-0x10000));
  for (size_t first = 0; first < pitch; first += kRun) {
    const size_t count = std::min(kRun, pitch - first);
    int32_t even[kRun / 2], odd[kRun / 2];
    std::fill_n(even, count / 2, 0);
    std::fill_n(odd, count / 2, 0);
    for (int word = 0; word < stored.words; ++word) {
      if (word % 128 == 0 && stop.reached()) return false;
      const int16_t* own = signature + word * kWordParts;
      if (own[2] >= 0) continue;
      const int16_t* lanes = stored.lanes.data + word * kWordParts * row + first;
      const I16 own_parts[kWordParts] = {i16(own[0]), i16(own[1]), i16(own[2])};
      for (size_t i = 0; i < count; i += kBlock) {
        const I16 last = load(lanes + 2 * row + i);
        const I16 differing = count_bits(load(lanes + i) ^ own_parts[0],
                                         load(lanes + row + i) ^ own_parts[1], last ^ own_parts[2]);
        const I16 lead = max(i16(kSigns) - differing - differing, zero) & (last < zero);
        const I16 square = lead * lead;
        store(even + i / 2, load(even + i / 2) + dot_pairs(square, lead & low));
        store(odd + i / 2, load(odd + i / 2) + dot_pairs(square, lead & high));
      }
    }
    for (size_t i = 0; i < count / 2; ++i)
      likeness[first + 2 * i] = even[i], likeness[first + 2 * i + 1] = odd[i];
  }
  return true;
}
