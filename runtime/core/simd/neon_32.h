// The operations of neon_64.h for ARMv7.
//
// Its NEON takes a float under 1e-38 for zero. The kernels' floats come from whole grey levels and
// from positions in pixels, so one that small is lost in the next sum on every processor.
#pragma once

#include <arm_neon.h>

namespace placeprint::neon {

inline uint16x8_t widen_high(uint8x16_t a) { return vmovl_u8(vget_high_u8(a)); }
inline int32x4_t multiply_high(int16x8_t a, int16x8_t b) {
  return vmull_s16(vget_high_s16(a), vget_high_s16(b));
}
inline int32x4_t add_high_products(int32x4_t sum, int16x8_t a, int16x8_t b) {
  return vmlal_s16(sum, vget_high_s16(a), vget_high_s16(b));
}
inline int16x8_t add_high_products(int16x8_t sum, int8x16_t a, int8x16_t b) {
  return vmlal_s8(sum, vget_high_s8(a), vget_high_s8(b));
}

inline int16x8_t narrow(int32x4_t a, int32x4_t b) {
  return vcombine_s16(vqmovn_s32(a), vqmovn_s32(b));
}
inline int16x8_t even_lanes(int16x8_t a, int16x8_t b) { return vuzpq_s16(a, b).val[0]; }
inline int32x4_t add_pairs(int32x4_t a, int32x4_t b) {
  return vcombine_s32(vpadd_s32(vget_low_s32(a), vget_high_s32(a)),
                      vpadd_s32(vget_low_s32(b), vget_high_s32(b)));
}

inline unsigned sum_of(uint16x8_t a) {
  const uint16x4_t four = vadd_u16(vget_low_u16(a), vget_high_u16(a)), two = vpadd_u16(four, four);
  return vget_lane_u16(vpadd_u16(two, two), 0);
}
inline bool any(uint32x4_t a) {
  const uint32x2_t two = vorr_u32(vget_low_u32(a), vget_high_u32(a));
  return vget_lane_u32(vpmax_u32(two, two), 0) != 0;
}
inline int least(int16x8_t a) {
  const int16x4_t four = vmin_s16(vget_low_s16(a), vget_high_s16(a)), two = vpmin_s16(four, four);
  return vget_lane_s16(vpmin_s16(two, two), 0);
}

// Lane by lane, since NEON has only estimates of these, which would change the answers.
inline float32x4_t divide(float32x4_t a, float32x4_t b) { return a / b; }
inline float32x4_t root(float32x4_t a) {
  return float32x4_t{__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]),
                     __builtin_sqrtf(a[3])};
}

// Half a vector serves both halves of the codes, which spares registers.
using Spread = int8x8x4_t;
inline Spread spread(const int8_t* four) { return vld4_dup_s8(four); }
inline int16x8_t add_low_products(int16x8_t sum, int8x16_t a, int8x8_t b) {
  return vmlal_s8(sum, vget_low_s8(a), b);
}
inline int16x8_t add_high_products(int16x8_t sum, int8x16_t a, int8x8_t b) {
  return vmlal_s8(sum, vget_high_s8(a), b);
}
inline int16x8_t add_low_products(int16x8_t sum, int8x16_t a, int8x16_t b) {
  return add_low_products(sum, a, vget_low_s8(b));
}

constexpr int kQueriesInRegisters = 2, kBlocksInRegisters = 1;

}  // namespace placeprint::neon
