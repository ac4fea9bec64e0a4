// The likeness of two signatures: the aggregated selective match kernel (Tolias, Avrithis and
// Jegou 2013). Each word that both hold adds the cube of (agreeing - differing) signs, if positive.
// A word is 47 signs and, in the top bit of its last part, whether it is held.

bool compare(const Signatures& stored, const int16_t* signature, int32_t* likeness,
             const Stop& stop) {
  constexpr int kSigns = kDimensions - 1;
  const I16 zero = i16(0);
  uint16_t held[kMaxReferences];
  int count = 0;
  for (int word = 0; word < stored.words; ++word)
    if (signature[word * kWordParts + 2] < 0) held[count++] = static_cast<uint16_t>(word);
  for (int first = 0; first < stored.count; first += kBlock) {
    if (first % (8 * kBlock) == 0 && stop.reached()) return false;
    I32 even = i32(0), odd = i32(0);
    const int16_t* block =
        stored.lanes.data() + static_cast<size_t>(first) * stored.words * kWordParts;
    for (int n = 0; n < count; ++n) {
      const int16_t *own = signature + held[n] * kWordParts,
                    *lanes = block + held[n] * kWordParts * kBlock;
      const I16 last = load(lanes + 2 * kBlock), own_last = i16(own[2]);
      const I16 differing = count_bits(load(lanes) ^ i16(own[0]),
                                       load(lanes + kBlock) ^ i16(own[1]), last ^ own_last);
      const I16 lead = max(i16(kSigns) - differing - differing, zero) & (last < zero);
      const I16 square = lead * lead;
      even = even + dot_pairs(square, lead & as_pairs(i32(0xffff)));
      odd = odd + dot_pairs(square, lead & as_pairs(i32(-0x10000)));
    }
    int32_t totals[2][8];
    store(totals[0], even);
    store(totals[1], odd);
    for (int i = 0; i < std::min(kBlock, stored.count - first); ++i)
      likeness[first + i] = totals[i % 2][i / 2];
  }
  return true;
}
