#include "data/signatures.h"

#include <algorithm>
#include <cmath>

namespace placeprint {

void order_by_part(const int16_t* row, int words, int16_t* lanes) {
  for (int part = 0; part < kWordParts; ++part)
    for (int word = 0; word < words; ++word)
      lanes[part * words + word] = row[word * kWordParts + part];
}

std::vector<int16_t> signatures_by_part(Span<int16_t> rows, int words) {
  const size_t size = static_cast<size_t>(words) * kWordParts;
  std::vector<int16_t> lanes(rows.size);
  for (size_t first = 0; size > 0 && first + size <= rows.size; first += size)
    order_by_part(rows.data + first, words, &lanes[first]);
  return lanes;
}

int words_held(const int16_t* lanes, int words) {
  int held = 0;
  for (int word = 0; word < words; ++word) held += lanes[2 * words + word] < 0;
  return held;
}

double scale_of(const int16_t* lanes, int words) {
  return 1 / (kFullWord * std::sqrt(std::max(words_held(lanes, words), 1)));
}

std::vector<double> scales_of(const Signatures& signatures) {
  std::vector<double> scales;
  for (int i = 0; i < signatures.count; ++i)
    scales.push_back(scale_of(signatures[i], signatures.words));
  return scales;
}

void SignatureIndex::set(size_t number, const int16_t* signature, int words, Entry entry) {
  entries.resize(std::max(entries.size(), number + 1));
  entries[number] = entry;
  for (int word = 0; word < words; ++word)
    lanes[word * pitch + number] = indexed_word(signature[word], signature[2 * words + word]);
}

SignatureIndex index_of(const Signatures& signatures, size_t spare) {
  const size_t count = signatures.count, words = signatures.words;
  SignatureIndex index{{}, (count + spare + kBlock - 1) / kBlock * kBlock};
  index.lanes.resize(index.pitch * words);
  for (size_t first = 0; first < count; first += kBlock)
    for (size_t word = 0; word < words; ++word)
      for (size_t i = first; i < std::min(first + kBlock, count); ++i)
        index.lanes[word * index.pitch + i] =
            indexed_word(signatures[i][word], signatures[i][2 * words + word]);
  return index;
}

}  // namespace placeprint
