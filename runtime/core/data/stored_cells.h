// What a model keeps of the network's cells for one photo (docs/format.md): their signature, and
// the best of them in leaves of 64. Leaves can be cut off the end.
#pragma once

#include "data/network.h"

namespace placeprint {

struct StoredCells {
  // 16-bit words of a leaf: 2 bits for each value, and then a byte each for x and y.
  static constexpr size_t kCodeWords = kLeaf * kDimensions / 8, kLeafWords = kCodeWords + kLeaf;
  static constexpr int kSteps = 256;  // of a position, across the photo and down it

  // Of what precedes the leaves: the number of words that the signature holds, and the signature.
  static size_t head(const Network& network) { return 1 + kWordParts * network.codebook.words; }
  static bool fits(const Network& network, size_t size);
  // Null, or what is wrong with where each photo's words start.
  static const char* check(const Network& network, Span<int32_t> starts, size_t photos,
                           size_t words);
  // Appends a leaf of descriptors, [kLeaf][kDimensions], and their shares of the photo's sides.
  static void add_leaf(const int8_t* descriptors, const pp_point* shares,
                       std::vector<uint16_t>& to);

  StoredCells(const Network& network, Span<uint16_t> words)
      : words(words), first(words.data + std::min(head(network), words.size)) {}

  int count() const { return static_cast<int>((words.end() - first) / kLeafWords) * kLeaf; }
  int held() const { return words[0]; }
  const int16_t* signature() const { return reinterpret_cast<const int16_t*>(words.data + 1); }
  // In the pixels of a photo of this size.
  pp_point position(int cell, const int16_t* size) const;
  // As blocks of 4-bit codes, which the kernels read.
  void unpack(uint8_t* blocks) const;

  Span<uint16_t> words;  // or none
  const uint16_t* first;
};

}  // namespace placeprint
