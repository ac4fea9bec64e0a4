// The similarity of two signatures: the aggregated selective match kernel (Tolias, Avrithis and
// Jegou 2013). Each word that both hold adds the cube of (agreeing - differing) signs, if positive.
// A word is 47 signs and, in the top bit of its last part, whether it is held.

int32_t compare(const int16_t* a, const int16_t* b, int words) {
  constexpr int kSigns = kDimensions - 1;
  const I16 zero = i16(0);
  I32 total = i32(0);
  for (int i = 0; i < words; i += 16) {
    const I16 last = load(a + 2 * words + i), other = load(b + 2 * words + i);
    const I16 differing = count_bits(load(a + i) ^ load(b + i),
                                     load(a + words + i) ^ load(b + words + i), last ^ other);
    const I16 lead = max(i16(kSigns) - differing - differing, zero) & ((last & other) < zero);
    total = add_dot(total, lead * lead, lead);
  }
  int32_t lanes[8];
  store(lanes, total);
  return std::accumulate(lanes, lanes + 8, 0);
}

// The same on the index's 15 signs, over 16. Sums stop near the top of their range.
bool sift_index(const SignatureIndex& index, const int16_t* signature, int words, int16_t* sums,
                const Stop& stop) {
  constexpr int kTogether = 4;
  const I16 zero = i16(0);
  std::fill_n(sums, index.pitch, int16_t{0});
  for (int word = 0, runs = 0; word < words; ++runs) {
    if (runs % 8 == 0 && stop.reached()) return false;
    const int16_t* rows[kTogether];
    I16 own[kTogether];
    int count = 0;
    for (; word < words && count < kTogether; ++word) {
      rows[count] = index.lanes.data() + word * index.pitch;
      own[count] = i16(indexed_word(signature[word], signature[2 * words + word]));
      count += signature[2 * words + word] < 0;
    }
    for (size_t i = 0; i < index.pitch; i += kBlock) {
      I16 total = zero;
      for (int k = 0; k < count; ++k) {
        const I16 stored = load(rows[k] + i), differing = count_bits(stored ^ own[k]);
        const I16 lead = max(i16(15) - differing - differing, zero) & (stored < zero);
        total = total + lead * lead * lead;
      }
      store(sums + i, min(load(sums + i) + scale(total, i16(32768 / 16)), i16(30000)));
    }
  }
  return true;
}
