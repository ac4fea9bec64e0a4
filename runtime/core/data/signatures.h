// The layouts of signatures: by part as a model stores them, and by word in their index.
#pragma once

#include "data/parts.h"

namespace placeprint {

// Signatures, [count][words][kWordParts], in the order that `Signatures` reads.
std::vector<int16_t> signatures_by_part(Span<int16_t> rows, int words);

void order_by_part(const int16_t* row, int words, int16_t* lanes);
// How many words have a keypoint assigned to them, in a signature that is ordered by part.
int words_held(const int16_t* lanes, int words);
// What a word adds to a similarity when all its signs agree. `scale_of` is the factor by which a
// stored signature's similarities are normalized.
constexpr double kFullWord = 47 * 47 * 47;
double scale_of(const int16_t* lanes, int words);
std::vector<double> scales_of(const Signatures& signatures);

// A word as the index holds it, from its first and last parts.
constexpr int16_t indexed_word(int16_t first, int16_t last) {
  return static_cast<int16_t>((first & 0x7fff) | (last & ~0x7fff));
}
// It has room for `spare` more. Its entries are left for the caller to fill.
SignatureIndex index_of(const Signatures& signatures, size_t spare);

}  // namespace placeprint
