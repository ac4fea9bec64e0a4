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

  void distances(const Query& query, I16* out) const {
    I16 dots[kLeafBlocks] = {i16(0), i16(0), i16(0), i16(0)};
    for (int pair = 0; pair < kDimensions / 2; ++pair) {
      const Weights weights = load_weights(query.weights + 4 * pair);
      for (int b = 0; b < kLeafBlocks; ++b)
        dots[b] = add_products(dots[b], codes[pair][b], weights);
    }
    const I16 base = i16(query.base);
    for (int b = 0; b < kLeafBlocks; ++b) out[b] = base + squares[b] - dots[b];
  }
};
