// Distances from a query to 64 stored keypoints at once. A distance is the squared Euclidean one,
// over 16 and rounded down. With v = 8c - 60 for code c:
//   |q - v|^2 / 16 = (|q|^2 + 120 sum(q)) / 16  -  q . c  +  sum((2c - 15)^2)

struct Leaf {
  Codes codes[kDimensions / 2][kLeafBlocks];
  I16 squares[kLeafBlocks];

  // A short leaf repeats its last block, which loses every tie to the original.
  Leaf(const uint8_t* packed, int blocks) {
    for (int b = 0; b < kLeafBlocks; ++b) {
      const uint8_t* block = packed + std::min(b, blocks - 1) * kBlockBytes;
      I16 total = i16(0);
      for (int pair = 0; pair < kDimensions / 2; ++pair) {
        codes[pair][b] = unpack_codes(block + pair / 2 * 2 * kBlock, pair % 2 * 4);
        total = total + centred_squares(codes[pair][b]);
      }
      squares[b] = total * i16(4) + i16(225 * kDimensions);
    }
  }

  // Several queries at once share each load of the codes.
  void distances(const Query* const* queries, I16 (*out)[kLeafBlocks]) const {
    I16 dots[kQueriesAtOnce][kLeafBlocks];
    for (auto& row : dots)
      for (I16& dot : row) dot = i16(0);
#ifdef __clang__
#pragma nounroll  // unrolled, browsers load every code first and then spill them
#endif
    for (int pair = 0; pair < kDimensions / 2; pair += 2)
      for (int q = 0; q < kQueriesAtOnce; ++q) {
        const Weights first = load_weights(queries[q]->weights + 4 * pair);
        const Weights second = load_weights(queries[q]->weights + 4 * pair + 4);
        for (int b = 0; b < kLeafBlocks; ++b)
          dots[q][b] = add_products(add_products(dots[q][b], codes[pair][b], first),
                                    codes[pair + 1][b], second);
      }
    for (int q = 0; q < kQueriesAtOnce; ++q)
      for (int b = 0; b < kLeafBlocks; ++b)
        out[q][b] = i16(queries[q]->base) + squares[b] - dots[q][b];
  }
};
