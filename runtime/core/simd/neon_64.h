// What 64-bit ARM does in one instruction and 32-bit ARM does not. neon_32.h is its counterpart.
#pragma once

#include <arm_neon.h>

namespace placeprint::neon {

// Widening operations on the upper halves of vectors.
inline uint16x8_t widen_high(uint8x16_t a) { return vmovl_high_u8(a); }
inline int32x4_t multiply_high(int16x8_t a, int16x8_t b) { return vmull_high_s16(a, b); }
inline int32x4_t add_high_products(int32x4_t sum, int16x8_t a, int16x8_t b) {
  return vmlal_high_s16(sum, a, b);
}
inline int16x8_t add_high_products(int16x8_t sum, int8x16_t a, int8x16_t b) {
  return vmlal_high_s8(sum, a, b);
}

// From two vectors to one.
inline int16x8_t narrow(int32x4_t a, int32x4_t b) { return vqmovn_high_s32(vqmovn_s32(a), b); }
inline int16x8_t even_lanes(int16x8_t a, int16x8_t b) { return vuzp1q_s16(a, b); }
inline int32x4_t add_pairs(int32x4_t a, int32x4_t b) { return vpaddq_s32(a, b); }

// Across the lanes of one.
inline unsigned sum_of(uint16x8_t a) { return vaddvq_u16(a); }
inline bool any(uint32x4_t a) { return vmaxvq_u32(a) != 0; }
inline int least(int16x8_t a) { return vminvq_s16(a); }

inline float32x4_t divide(float32x4_t a, float32x4_t b) { return vdivq_f32(a, b); }
inline float32x4_t root(float32x4_t a) { return vsqrtq_f32(a); }

// Four bytes, each in all the lanes of a vector, which is then multiplied with codes.
using Spread = int8x16x4_t;
inline Spread spread(const int8_t* four) { return vld4q_dup_s8(four); }
inline int16x8_t add_low_products(int16x8_t sum, int8x16_t a, int8x16_t b) {
  return vmlal_s8(sum, vget_low_s8(a), vget_low_s8(b));
}

// How many queries' sums against how many blocks of a leaf fit in the registers together.
constexpr int kQueriesInRegisters = 2, kBlocksInRegisters = 4;

}  // namespace placeprint::neon
