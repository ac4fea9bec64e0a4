// The SIMD layer for WebAssembly. portable.h says what each operation means. It is built with and
// without relaxed SIMD, which Safari lacks, and keeps to operands for which both give the same
// bits.
#pragma once

#include <wasm_simd128.h>

#include <cstdint>

namespace placeprint::wasm {

constexpr int kQueriesAtOnce = 1, kBlocksAtOnce = 4;

// On x86, the standard forms take three to seven instructions, and the relaxed ones a single one.
#ifdef __wasm_relaxed_simd__
constexpr auto multiply_q15 = wasm_i16x8_relaxed_q15mulr;
constexpr auto truncate = wasm_i32x4_relaxed_trunc_f32x4;
constexpr auto select = wasm_i32x4_relaxed_laneselect;
#else
constexpr auto multiply_q15 = wasm_i16x8_q15mulr_sat;
constexpr auto truncate = wasm_i32x4_trunc_sat_f32x4;
constexpr auto select = wasm_v128_bitselect;
#endif

struct I16 {
  v128_t lo, hi;
};
struct I32 {
  v128_t lo, hi;
};
struct F32 {
  v128_t lo, hi;
};

inline I16 load(const int16_t* p) { return {wasm_v128_load(p), wasm_v128_load(p + 8)}; }
inline I16 load(const uint8_t* p) { return {wasm_u16x8_load8x8(p), wasm_u16x8_load8x8(p + 8)}; }
inline I32 load(const int32_t* p) { return {wasm_v128_load(p), wasm_v128_load(p + 4)}; }
inline F32 load(const float* p) { return {wasm_v128_load(p), wasm_v128_load(p + 4)}; }
inline I32 load_wide(const int16_t* p) {
  return {wasm_i32x4_load16x4(p), wasm_i32x4_load16x4(p + 4)};
}
inline v128_t narrow(I32 a) { return wasm_i16x8_narrow_i32x4(a.lo, a.hi); }
inline void store(int16_t* p, I16 a) { wasm_v128_store(p, a.lo), wasm_v128_store(p + 8, a.hi); }
inline void store(int32_t* p, I32 a) { wasm_v128_store(p, a.lo), wasm_v128_store(p + 4, a.hi); }
inline void store(float* p, F32 a) { wasm_v128_store(p, a.lo), wasm_v128_store(p + 4, a.hi); }
inline void store(int16_t* p, I32 a) { wasm_v128_store(p, narrow(a)); }
inline void store(uint8_t* p, I32 a) {
  wasm_v128_store64_lane(p, wasm_u8x16_narrow_i16x8(narrow(a), narrow(a)), 0);
}
// The compiler would repeat a vector constant inside each loop that uses it, and V8 builds it there
// anew from two integers. One that the compiler cannot see through is made once, before the loop.
template <typename Scalar>
Scalar opaque(Scalar a) {
  if (__builtin_constant_p(a) && a != 0) asm("" : "+r"(a));
  return a;
}
inline I16 i16(int a) {
  const v128_t half = wasm_i16x8_splat(static_cast<int16_t>(opaque(a)));
  return {half, half};
}
inline I32 i32(int a) {
  const v128_t half = wasm_i32x4_splat(opaque(a));
  return {half, half};
}
inline F32 f32(float a) {
  const v128_t half = wasm_f32x4_splat(opaque(a));
  return {half, half};
}

#define PP_BINARY(Type, name, intrinsic) \
  inline Type name(Type a, Type b) { return {intrinsic(a.lo, b.lo), intrinsic(a.hi, b.hi)}; }
PP_BINARY(I16, operator+, wasm_i16x8_add)
PP_BINARY(I16, operator-, wasm_i16x8_sub)
PP_BINARY(I16, operator*, wasm_i16x8_mul)
PP_BINARY(I16, operator&, wasm_v128_and)
PP_BINARY(I16, operator|, wasm_v128_or)
PP_BINARY(I16, operator^, wasm_v128_xor)
PP_BINARY(I16, operator==, wasm_i16x8_eq)
PP_BINARY(I16, operator<, wasm_i16x8_lt)
PP_BINARY(I16, min, wasm_i16x8_min)
PP_BINARY(I16, max, wasm_i16x8_max)
PP_BINARY(I16, scale, multiply_q15)
PP_BINARY(I32, operator+, wasm_i32x4_add)
PP_BINARY(I32, operator-, wasm_i32x4_sub)
PP_BINARY(I32, operator*, wasm_i32x4_mul)
PP_BINARY(I32, operator&, wasm_v128_and)
PP_BINARY(F32, operator+, wasm_f32x4_add)
PP_BINARY(F32, operator-, wasm_f32x4_sub)
PP_BINARY(F32, operator*, wasm_f32x4_mul)
PP_BINARY(F32, operator/, wasm_f32x4_div)
#undef PP_BINARY
// In this order, a NaN in `a` gives `b`.
inline F32 min(F32 a, F32 b) { return {wasm_f32x4_pmin(b.lo, a.lo), wasm_f32x4_pmin(b.hi, a.hi)}; }
inline F32 max(F32 a, F32 b) { return {wasm_f32x4_pmax(b.lo, a.lo), wasm_f32x4_pmax(b.hi, a.hi)}; }

inline I16 abs(I16 a) { return {wasm_i16x8_abs(a.lo), wasm_i16x8_abs(a.hi)}; }
inline v128_t count_bits(v128_t a, v128_t b, v128_t c) {
  const v128_t two = wasm_i8x16_add(wasm_i8x16_popcnt(a), wasm_i8x16_popcnt(b));
  return wasm_u16x8_extadd_pairwise_u8x16(wasm_i8x16_add(two, wasm_i8x16_popcnt(c)));
}
inline I16 count_bits(I16 a, I16 b, I16 c) {
  return {count_bits(a.lo, b.lo, c.lo), count_bits(a.hi, b.hi, c.hi)};
}
inline I16 count_bits(I16 a) {
  return {wasm_u16x8_extadd_pairwise_u8x16(wasm_i8x16_popcnt(a.lo)),
          wasm_u16x8_extadd_pairwise_u8x16(wasm_i8x16_popcnt(a.hi))};
}
inline unsigned bits(I16 mask) {
  return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(mask.lo, mask.hi));
}
inline bool any(I16 mask) { return wasm_v128_any_true(wasm_v128_or(mask.lo, mask.hi)); }
inline int least(I16 a) {
  v128_t m = wasm_i16x8_min(a.lo, a.hi);
  m = wasm_i16x8_min(m, wasm_i32x4_shuffle(m, m, 2, 3, 0, 1));
  m = wasm_i16x8_min(m, wasm_i32x4_shuffle(m, m, 1, 0, 3, 2));
  return wasm_i16x8_extract_lane(wasm_i16x8_min(m, wasm_u32x4_shr(m, 16)), 0);
}
inline v128_t even_lanes(I16 a) {
  return wasm_i16x8_shuffle(a.lo, a.hi, 0, 2, 4, 6, 8, 10, 12, 14);
}
inline I16 even_lanes(I16 a, I16 b) { return {even_lanes(a), even_lanes(b)}; }
inline I32 dot_pairs(I16 a, I16 b) {
  return {wasm_i32x4_dot_i16x8(a.lo, b.lo), wasm_i32x4_dot_i16x8(a.hi, b.hi)};
}
inline I32 add_dot(I32 sum, I16 a, I16 b) { return sum + dot_pairs(a, b); }
// Plain loads and shuffles. The compiler would make them loads into lanes, which are slower.
inline v128_t gather_two(const int16_t* base, const int32_t* index) {
  v128_t two = wasm_i32x4_shuffle(wasm_v128_load32_zero(base + index[0]),
                                  wasm_v128_load32_zero(base + index[1]), 0, 4, 1, 5);
  asm("" : "+r"(two));
  return two;
}
inline v128_t gather_four(const int16_t* base, const int32_t* index) {
  return wasm_i64x2_shuffle(gather_two(base, index), gather_two(base, index + 2), 0, 2);
}
inline I16 gather_pairs(const int16_t* base, const int32_t* index) {
  return {gather_four(base, index), gather_four(base, index + 4)};
}
inline I16 as_pairs(I32 a) { return {a.lo, a.hi}; }

inline I32 operator>>(I32 a, int n) { return {wasm_i32x4_shr(a.lo, n), wasm_i32x4_shr(a.hi, n)}; }
inline I32 operator<<(I32 a, int n) { return {wasm_i32x4_shl(a.lo, n), wasm_i32x4_shl(a.hi, n)}; }
inline v128_t sum_two(I32 first, I32 second) {
  const v128_t a = wasm_i32x4_add(first.lo, first.hi), b = wasm_i32x4_add(second.lo, second.hi);
  return wasm_i32x4_add(wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), wasm_i32x4_shuffle(a, b, 2, 6, 3, 7));
}
inline v128_t sum_four(const I32* e) {
  const v128_t a = sum_two(e[0], e[1]), b = sum_two(e[2], e[3]);
  return wasm_i32x4_add(wasm_i64x2_shuffle(a, b, 0, 2), wasm_i64x2_shuffle(a, b, 1, 3));
}
inline I32 sum_each(const I32* eight) { return {sum_four(eight), sum_four(eight + 4)}; }

inline F32 to_float(I32 a) {
  return {wasm_f32x4_convert_i32x4(a.lo), wasm_f32x4_convert_i32x4(a.hi)};
}
inline I32 to_int(F32 a) { return {truncate(a.lo), truncate(a.hi)}; }
inline F32 abs(F32 a) { return {wasm_f32x4_abs(a.lo), wasm_f32x4_abs(a.hi)}; }
inline F32 sqrt(F32 a) { return {wasm_f32x4_sqrt(a.lo), wasm_f32x4_sqrt(a.hi)}; }
inline F32 if_less(F32 a, F32 b, F32 yes, F32 no) {
  return {select(yes.lo, no.lo, wasm_f32x4_lt(a.lo, b.lo)),
          select(yes.hi, no.hi, wasm_f32x4_lt(a.hi, b.hi))};
}

using Sums = I16;
inline I16 narrowed(Sums sums) { return sums; }
inline I16 load_pairs(const uint8_t* p) { return {wasm_v128_load(p), wasm_v128_load(p + 16)}; }
inline I16 operator>>(I16 a, int n) { return {wasm_u16x8_shr(a.lo, n), wasm_u16x8_shr(a.hi, n)}; }

#ifdef __wasm_relaxed_simd__
struct Codes {
  I16 low, high;
};
struct Weights {
  I16 low, high;
};
inline Codes unpack_codes(const uint8_t* p) {
  return {load_pairs(p) & i16(0x0f0f), load_pairs(p) >> 4 & i16(0x0f0f)};
}
inline Weights load_weights(const int8_t* p) {
  const v128_t low = wasm_v128_load32_splat(p), high = wasm_v128_load32_splat(p + 4);
  return {{low, low}, {high, high}};
}
inline I16 dot_bytes(I16 weights, I16 codes) {
  return {wasm_i16x8_relaxed_dot_i8x16_i7x16(weights.lo, codes.lo),
          wasm_i16x8_relaxed_dot_i8x16_i7x16(weights.hi, codes.hi)};
}
inline Sums add_products(Sums sums, const Codes& c, const Weights& w) {
  return sums + (dot_bytes(w.low, c.low) + dot_bytes(w.high, c.high));
}
inline Codes less(const Codes& c, int8_t by) {
  const auto each = [all = wasm_i8x16_splat(by)](I16 a) {
    return I16{wasm_i8x16_sub(a.lo, all), wasm_i8x16_sub(a.hi, all)};
  };
  return {each(c.low), each(c.high)};
}
inline Codes signed_codes(const Codes& c) { return less(c, 8); }
inline Sums add_signed_products(Sums sums, const Codes& c, const Weights& w) {
  return add_products(sums, {w.low, w.high}, {c.low, c.high});
}
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  const Codes lowered = less(c, 15);
  return add_products(sums, c, {lowered.low, lowered.high});
}
#else
// There is no multiply of bytes here, so codes are held as 16-bit lanes.
struct Codes {
  I16 of[4];
};
struct Weights {
  I16 of[4];
};
inline Codes unpack_codes(const uint8_t* p) {
  const I16 pairs = load_pairs(p), nibble = i16(15);
  return {{pairs & nibble, pairs >> 8 & nibble, pairs >> 4 & nibble, pairs >> 12}};
}
inline Weights load_weights(const int8_t* p) {
  const auto one = [&](int i) {
    const v128_t half = wasm_i16x8_shr(wasm_v128_load8_splat(p + i), 8);
    return I16{half, half};
  };
  return {{one(0), one(1), one(4), one(5)}};
}
inline Sums add_products(Sums sums, const Codes& c, const Weights& w) {
  return sums + (c.of[0] * w.of[0] + c.of[1] * w.of[1]) + (c.of[2] * w.of[2] + c.of[3] * w.of[3]);
}
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  for (const I16& code : c.of) sums = sums + code * (code - i16(15));
  return sums;
}
inline Codes signed_codes(Codes c) {
  for (I16& code : c.of) code = code - i16(8);
  return c;
}
inline Sums add_signed_products(Sums sums, const Codes& c, const Weights& w) {
  return add_products(sums, c, w);
}
#endif

}  // namespace placeprint::wasm
