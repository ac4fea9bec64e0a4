// Distances from a query to 64 stored keypoints at once. A distance is the squared Euclidean one,
// over 16 and rounded down. With v = 8c - 60 for code c:
//   |q - v|^2 / 16 = (|q|^2 + 120 sum(q)) / 16  -  q . c  +  sum((2c - 15)^2)

struct Leaf {
  Codes codes[kDimensions / 4][kLeafBlocks];
  I16 squares[kLeafBlocks];

  // A short leaf is padded with copies of its last block. A copy loses every tie to the original.
  Leaf(const uint8_t* packed, int blocks) {
    for (int b = 0; b < kLeafBlocks; ++b) {
      const uint8_t* block = packed + std::min(b, blocks - 1) * kBlockBytes;
      Sums sums{};
      for (int row = 0; row < kDimensions / 4; ++row) {
        codes[row][b] = unpack_codes(block + row * kRowBytes);
        sums = add_centred_squares(sums, codes[row][b]);
      }
      squares[b] = narrowed(sums) * i16(4) + i16(225 * kDimensions);
    }
  }

  // Several queries at once share each load of the codes. Clang would inline this in only one of
  // the two WebAssembly builds, and the difference that core.wasm stores would grow by 24 kB
  // gzipped.
#ifdef __clang__
  [[gnu::always_inline]]
#endif
  void distances(const Query* const* queries, I16 (*out)[kLeafBlocks]) const {
    for (int first = 0; first < kLeafBlocks; first += kBlocksAtOnce) {
      Sums dots[kQueriesAtOnce][kBlocksAtOnce] = {};
#ifdef __clang__
#pragma nounroll  // unrolled, browsers load every code first and then spill them
#endif
      for (int row = 0; row < kDimensions / 4; ++row)
        for (int q = 0; q < kQueriesAtOnce; ++q) {
          const Weights weights = load_weights(queries[q]->weights + 8 * row);
          for (int b = 0; b < kBlocksAtOnce; ++b)
            dots[q][b] = add_products(dots[q][b], codes[row][first + b], weights);
        }
      for (int q = 0; q < kQueriesAtOnce; ++q)
        for (int b = 0; b < kBlocksAtOnce; ++b)
          out[q][first + b] = i16(queries[q]->base) + squares[first + b] - narrowed(dots[q][b]);
    }
  }
};
