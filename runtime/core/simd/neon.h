// The SIMD layer for ARM, within what a Cortex-A7 or A53 has, but for the products of codes.
// portable.h says what each operation means.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __arm__
#include "simd/neon_32.h"
#else
#include "simd/neon_64.h"
#endif

namespace placeprint::neon {

struct I16 {
  int16x8_t lo, hi;
};
struct I32 {
  int32x4_t lo, hi;
};
struct F32 {
  float32x4_t lo, hi;
};

inline I16 load(const int16_t* p) { return {vld1q_s16(p), vld1q_s16(p + 8)}; }
inline I16 load(const uint8_t* p) {
  const uint8x16_t bytes = vld1q_u8(p);
  return {vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(bytes))),
          vreinterpretq_s16_u16(widen_high(bytes))};
}
inline I32 load(const int32_t* p) { return {vld1q_s32(p), vld1q_s32(p + 4)}; }
inline F32 load(const float* p) { return {vld1q_f32(p), vld1q_f32(p + 4)}; }
inline I32 load_wide(const int16_t* p) {
  return {vmovl_s16(vld1_s16(p)), vmovl_s16(vld1_s16(p + 4))};
}
inline int16x8_t narrow(I32 a) { return narrow(a.lo, a.hi); }
inline void store(int16_t* p, I16 a) { vst1q_s16(p, a.lo), vst1q_s16(p + 8, a.hi); }
inline void store(int32_t* p, I32 a) { vst1q_s32(p, a.lo), vst1q_s32(p + 4, a.hi); }
inline void store(float* p, F32 a) { vst1q_f32(p, a.lo), vst1q_f32(p + 4, a.hi); }
inline void store(int16_t* p, I32 a) { vst1q_s16(p, narrow(a)); }
inline void store(uint8_t* p, I32 a) { vst1_u8(p, vqmovun_s16(narrow(a))); }
inline I16 i16(int a) {
  const int16x8_t half = vdupq_n_s16(static_cast<int16_t>(a));
  return {half, half};
}
inline I32 i32(int a) { return {vdupq_n_s32(a), vdupq_n_s32(a)}; }
inline F32 f32(float a) { return {vdupq_n_f32(a), vdupq_n_f32(a)}; }

inline int16x8_t equal(int16x8_t a, int16x8_t b) { return vreinterpretq_s16_u16(vceqq_s16(a, b)); }
inline int16x8_t less(int16x8_t a, int16x8_t b) { return vreinterpretq_s16_u16(vcltq_s16(a, b)); }

#define PP_BINARY(Type, name, intrinsic) \
  inline Type name(Type a, Type b) { return {intrinsic(a.lo, b.lo), intrinsic(a.hi, b.hi)}; }
PP_BINARY(I16, operator+, vaddq_s16)
PP_BINARY(I16, operator-, vsubq_s16)
PP_BINARY(I16, operator*, vmulq_s16)
PP_BINARY(I16, operator&, vandq_s16)
PP_BINARY(I16, operator|, vorrq_s16)
PP_BINARY(I16, operator^, veorq_s16)
PP_BINARY(I16, operator==, equal)
PP_BINARY(I16, operator<, less)
PP_BINARY(I16, min, vminq_s16)
PP_BINARY(I16, max, vmaxq_s16)
PP_BINARY(I16, scale, vqrdmulhq_s16)
PP_BINARY(I32, operator+, vaddq_s32)
PP_BINARY(I32, operator-, vsubq_s32)
PP_BINARY(I32, operator*, vmulq_s32)
PP_BINARY(I32, operator&, vandq_s32)
PP_BINARY(F32, operator+, vaddq_f32)
PP_BINARY(F32, operator-, vsubq_f32)
PP_BINARY(F32, operator*, vmulq_f32)
PP_BINARY(F32, operator/, divide)
PP_BINARY(F32, min, vminq_f32)
PP_BINARY(F32, max, vmaxq_f32)
#undef PP_BINARY

inline I16 abs(I16 a) { return {vabsq_s16(a.lo), vabsq_s16(a.hi)}; }
inline int16x8_t count_bits(int16x8_t a, int16x8_t b, int16x8_t c) {
  const int8x16_t two =
      vaddq_s8(vcntq_s8(vreinterpretq_s8_s16(a)), vcntq_s8(vreinterpretq_s8_s16(b)));
  return vpaddlq_s8(vaddq_s8(two, vcntq_s8(vreinterpretq_s8_s16(c))));
}
inline I16 count_bits(I16 a, I16 b, I16 c) {
  return {count_bits(a.lo, b.lo, c.lo), count_bits(a.hi, b.hi, c.hi)};
}
inline I16 count_bits(I16 a) {
  return {vpaddlq_s8(vcntq_s8(vreinterpretq_s8_s16(a.lo))),
          vpaddlq_s8(vcntq_s8(vreinterpretq_s8_s16(a.hi)))};
}
inline unsigned bits(I16 mask) {
  static constexpr int16_t kBit[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                       256, 512, 1024, 2048, 4096, 8192, 16384, -32768};
  const I16 set = mask & load(kBit);
  return sum_of(vreinterpretq_u16_s16(vorrq_s16(set.lo, set.hi)));
}
inline bool any(I16 mask) { return any(vreinterpretq_u32_s16(vorrq_s16(mask.lo, mask.hi))); }
inline int least(I16 a) { return least(vminq_s16(a.lo, a.hi)); }
inline I16 even_lanes(I16 a, I16 b) { return {even_lanes(a.lo, a.hi), even_lanes(b.lo, b.hi)}; }
inline int32x4_t dot_pairs(int16x8_t a, int16x8_t b) {
  return add_pairs(vmull_s16(vget_low_s16(a), vget_low_s16(b)), multiply_high(a, b));
}
inline I32 dot_pairs(I16 a, I16 b) { return {dot_pairs(a.lo, b.lo), dot_pairs(a.hi, b.hi)}; }
inline int32x4_t add_dot(int32x4_t sum, int16x8_t a, int16x8_t b) {
  return add_high_products(vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b)), a, b);
}
inline I32 add_dot(I32 sum, I16 a, I16 b) {
  return {add_dot(sum.lo, a.lo, b.lo), add_dot(sum.hi, a.hi, b.hi)};
}
inline int32_t pair_at(const int16_t* p) {
  int32_t pair;
  std::memcpy(&pair, p, sizeof pair);
  return pair;
}
inline int16x8_t gather_four(const int16_t* base, const int32_t* index) {
  int32x4_t r = vdupq_n_s32(pair_at(base + index[0]));
  r = vsetq_lane_s32(pair_at(base + index[1]), r, 1);
  r = vsetq_lane_s32(pair_at(base + index[2]), r, 2);
  r = vsetq_lane_s32(pair_at(base + index[3]), r, 3);
  return vreinterpretq_s16_s32(r);
}
inline I16 gather_pairs(const int16_t* base, const int32_t* index) {
  return {gather_four(base, index), gather_four(base, index + 4)};
}
inline I16 as_pairs(I32 a) { return {vreinterpretq_s16_s32(a.lo), vreinterpretq_s16_s32(a.hi)}; }

inline I32 operator<<(I32 a, int n) {
  return {vshlq_s32(a.lo, vdupq_n_s32(n)), vshlq_s32(a.hi, vdupq_n_s32(n))};
}
inline I32 operator>>(I32 a, int n) { return a << -n; }
inline int32x4_t sum_four(const I32* e) {
  return add_pairs(add_pairs(vaddq_s32(e[0].lo, e[0].hi), vaddq_s32(e[1].lo, e[1].hi)),
                   add_pairs(vaddq_s32(e[2].lo, e[2].hi), vaddq_s32(e[3].lo, e[3].hi)));
}
inline I32 sum_each(const I32* eight) { return {sum_four(eight), sum_four(eight + 4)}; }

inline F32 to_float(I32 a) { return {vcvtq_f32_s32(a.lo), vcvtq_f32_s32(a.hi)}; }
inline I32 to_int(F32 a) { return {vcvtq_s32_f32(a.lo), vcvtq_s32_f32(a.hi)}; }
inline F32 abs(F32 a) { return {vabsq_f32(a.lo), vabsq_f32(a.hi)}; }
inline F32 sqrt(F32 a) { return {root(a.lo), root(a.hi)}; }
inline F32 if_less(F32 a, F32 b, F32 yes, F32 no) {
  return {vbslq_f32(vcltq_f32(a.lo, b.lo), yes.lo, no.lo),
          vbslq_f32(vcltq_f32(a.hi, b.hi), yes.hi, no.hi)};
}

// What portable.h's `unpack_codes` gives, as bytes.
inline int8x16x4_t nibbles_of(const uint8_t* p) {
  const uint8x16x2_t bytes = vld2q_u8(p);
  const uint8x16_t nibble = vdupq_n_u8(15);
  return {{vreinterpretq_s8_u8(vandq_u8(bytes.val[0], nibble)),
           vreinterpretq_s8_u8(vandq_u8(bytes.val[1], nibble)),
           vreinterpretq_s8_u8(vshrq_n_u8(bytes.val[0], 4)),
           vreinterpretq_s8_u8(vshrq_n_u8(bytes.val[1], 4))}};
}
inline int8x16x4_t signed_codes(int8x16x4_t codes) {
  for (int8x16_t& code : codes.val) code = vsubq_s8(code, vdupq_n_s8(8));
  return codes;
}

}  // namespace placeprint::neon
