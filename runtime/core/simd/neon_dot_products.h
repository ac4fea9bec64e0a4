// The products of codes by the dot-product instructions of a Raspberry Pi 5 or a recent phone.
#pragma once

#include "simd/neon.h"

namespace placeprint::neon::dot {

constexpr int kQueriesAtOnce = 4, kBlocksAtOnce = 1;

// A keypoint's four codes fill one 32-bit lane.
using Codes = int8x16x4_t;
using Weights = int8x16_t;
using Sums = int32x4x4_t;
inline Codes unpack_codes(const uint8_t* p) {
  const int8x16x4_t n = nibbles_of(p);
  const int8x16x2_t low = vzipq_s8(n.val[0], n.val[1]), high = vzipq_s8(n.val[2], n.val[3]);
  Codes codes;
  for (int i = 0; i < 2; ++i) {
    const int16x8x2_t fours =
        vzipq_s16(vreinterpretq_s16_s8(low.val[i]), vreinterpretq_s16_s8(high.val[i]));
    for (int k = 0; k < 2; ++k) codes.val[2 * i + k] = vreinterpretq_s8_s16(fours.val[k]);
  }
  return codes;
}
inline Weights load_weights(const int8_t* p) {
  int32_t four;
  std::memcpy(&four, p + 2, sizeof four);
  return vreinterpretq_s8_s32(vdupq_n_s32(four));
}
inline Sums add_products(Sums sums, const Codes& c, Weights w) {
  return {{vdotq_s32(sums.val[0], c.val[0], w), vdotq_s32(sums.val[1], c.val[1], w),
           vdotq_s32(sums.val[2], c.val[2], w), vdotq_s32(sums.val[3], c.val[3], w)}};
}
inline Sums add_signed_products(Sums sums, const Codes& c, const Weights& w) {
  return add_products(sums, c, w);
}
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  for (int i = 0; i < 4; ++i)
    sums.val[i] = vdotq_s32(sums.val[i], c.val[i], vsubq_s8(c.val[i], vdupq_n_s8(15)));
  return sums;
}
inline I16 narrowed(Sums sums) {
  const auto low_halves = [](int32x4_t a, int32x4_t b) {
    return vuzp1q_s16(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b));
  };
  return {low_halves(sums.val[0], sums.val[1]), low_halves(sums.val[2], sums.val[3])};
}

}  // namespace placeprint::neon::dot
