// The products of codes on ARM, by widening multiplies.
#pragma once

#include "simd/neon.h"

namespace placeprint::neon {

constexpr int kQueriesAtOnce = kQueriesInRegisters, kBlocksAtOnce = kBlocksInRegisters;

using Codes = int8x16x4_t;
using Weights = Spread;
using Sums = I16;
inline Codes unpack_codes(const uint8_t* p) { return nibbles_of(p); }
inline Weights load_weights(const int8_t* p) { return spread(p + 2); }
template <typename Factor>
inline Sums add_products(Sums sums, int8x16_t c, Factor w) {
  return {add_low_products(sums.lo, c, w), add_high_products(sums.hi, c, w)};
}
inline Sums add_products(Sums sums, const Codes& c, const Weights& w) {
  sums = add_products(add_products(sums, c.val[0], w.val[0]), c.val[1], w.val[1]);
  return add_products(add_products(sums, c.val[2], w.val[2]), c.val[3], w.val[3]);
}
inline Sums add_signed_products(Sums sums, const Codes& c, const Weights& w) {
  return add_products(sums, c, w);
}
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  for (const int8x16_t code : c.val)
    sums = add_products(sums, code, vsubq_s8(code, vdupq_n_s8(15)));
  return sums;
}
inline I16 narrowed(Sums sums) { return sums; }

}  // namespace placeprint::neon
