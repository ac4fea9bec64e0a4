// The products of codes on 64-bit ARM, by widening multiplies.
#pragma once

#include "simd/neon.h"

namespace placeprint::neon {

constexpr int kQueriesAtOnce = 2, kBlocksAtOnce = 4;

using Codes = int8x16x4_t;
using Weights = int8x16x4_t;
using Sums = I16;
inline Codes unpack_codes(const uint8_t* p) { return nibbles_of(p); }
inline Weights load_weights(const int8_t* p) { return vld4q_dup_s8(p + 2); }
inline Sums add_products(Sums sums, int8x16_t c, int8x16_t w) {
  return {vmlal_s8(sums.lo, vget_low_s8(c), vget_low_s8(w)), vmlal_high_s8(sums.hi, c, w)};
}
inline Sums add_products(Sums sums, const Codes& c, const Weights& w) {
  sums = add_products(add_products(sums, c.val[0], w.val[0]), c.val[1], w.val[1]);
  return add_products(add_products(sums, c.val[2], w.val[2]), c.val[3], w.val[3]);
}
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  for (const int8x16_t code : c.val)
    sums = add_products(sums, code, vsubq_s8(code, vdupq_n_s8(15)));
  return sums;
}
inline I16 narrowed(Sums sums) { return sums; }

}  // namespace placeprint::neon
