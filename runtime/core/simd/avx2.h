// The SIMD layer for x86-64 with AVX2. portable.h says what each operation means.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

namespace placeprint::avx2 {

constexpr int kQueriesAtOnce = 2, kBlocksAtOnce = 4;

struct I16 {
  __m256i v;
};
struct I32 {
  __m256i v;
};
struct F32 {
  __m256 v;
};

inline __m256i load256(const void* p) { return _mm256_loadu_si256(static_cast<const __m256i*>(p)); }
inline __m128i load128(const void* p) { return _mm_loadu_si128(static_cast<const __m128i*>(p)); }
inline __m128i low(__m256i a) { return _mm256_castsi256_si128(a); }
inline __m128i high(__m256i a) { return _mm256_extracti128_si256(a, 1); }

inline I16 load(const int16_t* p) { return {load256(p)}; }
inline I16 load(const uint8_t* p) { return {_mm256_cvtepu8_epi16(load128(p))}; }
inline I32 load(const int32_t* p) { return {load256(p)}; }
inline F32 load(const float* p) { return {_mm256_loadu_ps(p)}; }
inline I32 load_wide(const int16_t* p) { return {_mm256_cvtepi16_epi32(load128(p))}; }
inline void store(int16_t* p, I16 a) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(p), a.v); }
inline void store(int32_t* p, I32 a) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(p), a.v); }
inline void store(float* p, F32 a) { _mm256_storeu_ps(p, a.v); }
inline void store(int16_t* p, I32 a) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(p), _mm_packs_epi32(low(a.v), high(a.v)));
}
inline void store(uint8_t* p, I32 a) {
  const __m128i words = _mm_packs_epi32(low(a.v), high(a.v));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(p), _mm_packus_epi16(words, words));
}
inline I16 i16(int a) { return {_mm256_set1_epi16(static_cast<short>(a))}; }
inline I32 i32(int a) { return {_mm256_set1_epi32(a)}; }
inline F32 f32(float a) { return {_mm256_set1_ps(a)}; }

#define PP_BINARY(Type, name, intrinsic) \
  inline Type name(Type a, Type b) { return {intrinsic(a.v, b.v)}; }
PP_BINARY(I16, operator+, _mm256_add_epi16)
PP_BINARY(I16, operator-, _mm256_sub_epi16)
PP_BINARY(I16, operator*, _mm256_mullo_epi16)
PP_BINARY(I16, operator&, _mm256_and_si256)
PP_BINARY(I16, operator|, _mm256_or_si256)
PP_BINARY(I16, operator^, _mm256_xor_si256)
PP_BINARY(I16, operator==, _mm256_cmpeq_epi16)
PP_BINARY(I16, min, _mm256_min_epi16)
PP_BINARY(I16, max, _mm256_max_epi16)
PP_BINARY(I16, scale, _mm256_mulhrs_epi16)
PP_BINARY(I32, operator+, _mm256_add_epi32)
PP_BINARY(I32, operator-, _mm256_sub_epi32)
PP_BINARY(I32, operator*, _mm256_mullo_epi32)
PP_BINARY(I32, operator&, _mm256_and_si256)
PP_BINARY(F32, operator+, _mm256_add_ps)
PP_BINARY(F32, operator-, _mm256_sub_ps)
PP_BINARY(F32, operator*, _mm256_mul_ps)
PP_BINARY(F32, operator/, _mm256_div_ps)
PP_BINARY(F32, min, _mm256_min_ps)
PP_BINARY(F32, max, _mm256_max_ps)
#undef PP_BINARY

inline I16 operator<(I16 a, I16 b) { return {_mm256_cmpgt_epi16(b.v, a.v)}; }
inline I16 abs(I16 a) { return {_mm256_abs_epi16(a.v)}; }
inline __m256i count_byte_bits(__m256i a) {
  const __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i nibble = _mm256_set1_epi8(15);
  return _mm256_add_epi8(
      _mm256_shuffle_epi8(table, _mm256_and_si256(a, nibble)),
      _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16(a, 4), nibble)));
}
inline I16 count_bits(I16 a, I16 b, I16 c) {
  const __m256i two = _mm256_add_epi8(count_byte_bits(a.v), count_byte_bits(b.v));
  return {_mm256_maddubs_epi16(_mm256_add_epi8(two, count_byte_bits(c.v)), _mm256_set1_epi8(1))};
}
inline I16 count_bits(I16 a) {
  return {_mm256_maddubs_epi16(count_byte_bits(a.v), _mm256_set1_epi8(1))};
}
inline unsigned bits(I16 mask) {
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(low(mask.v), high(mask.v))));
}
inline bool any(I16 mask) { return _mm256_movemask_epi8(mask.v) != 0; }
inline int least(I16 a) {
  const __m128i biased = _mm_xor_si128(_mm_min_epi16(low(a.v), high(a.v)), _mm_set1_epi16(-32768));
  return (_mm_cvtsi128_si32(_mm_minpos_epu16(biased)) & 0xffff) - 32768;
}
inline I16 even_lanes(I16 a, I16 b) {
  const __m256i keep = _mm256_set1_epi32(0xffff);
  const __m256i packed =
      _mm256_packus_epi32(_mm256_and_si256(a.v, keep), _mm256_and_si256(b.v, keep));
  return {_mm256_permute4x64_epi64(packed, 0xd8)};
}
inline I32 dot_pairs(I16 a, I16 b) { return {_mm256_madd_epi16(a.v, b.v)}; }
inline I32 add_dot(I32 sum, I16 a, I16 b) { return sum + dot_pairs(a, b); }
inline __m256i broadcast_four(const void* p) {
  int32_t bytes;
  std::memcpy(&bytes, p, sizeof bytes);
  return _mm256_set1_epi32(bytes);
}
// Loads and blends: the gather instruction is slower on AMD, and on Intel since its Downfall fix.
inline I16 gather_pairs(const int16_t* base, const int32_t* i) {
  const __m256i a =
      _mm256_blend_epi32(broadcast_four(base + i[0]), broadcast_four(base + i[1]), 0x02);
  const __m256i b =
      _mm256_blend_epi32(broadcast_four(base + i[2]), broadcast_four(base + i[3]), 0x08);
  const __m256i c =
      _mm256_blend_epi32(broadcast_four(base + i[4]), broadcast_four(base + i[5]), 0x20);
  const __m256i d =
      _mm256_blend_epi32(broadcast_four(base + i[6]), broadcast_four(base + i[7]), 0x80);
  return {_mm256_blend_epi32(_mm256_blend_epi32(a, b, 0x0c), _mm256_blend_epi32(c, d, 0xc0), 0xf0)};
}
inline I16 as_pairs(I32 a) { return {a.v}; }

inline I32 operator>>(I32 a, int n) { return {_mm256_srai_epi32(a.v, n)}; }
inline I32 operator<<(I32 a, int n) { return {_mm256_slli_epi32(a.v, n)}; }
inline I32 sum_each(const I32* e) {
  const __m256i a =
      _mm256_hadd_epi32(_mm256_hadd_epi32(e[0].v, e[1].v), _mm256_hadd_epi32(e[2].v, e[3].v));
  const __m256i b =
      _mm256_hadd_epi32(_mm256_hadd_epi32(e[4].v, e[5].v), _mm256_hadd_epi32(e[6].v, e[7].v));
  return {_mm256_add_epi32(_mm256_permute2x128_si256(a, b, 0x20),
                           _mm256_permute2x128_si256(a, b, 0x31))};
}

inline F32 to_float(I32 a) { return {_mm256_cvtepi32_ps(a.v)}; }
inline I32 to_int(F32 a) { return {_mm256_cvttps_epi32(a.v)}; }
inline F32 abs(F32 a) { return {_mm256_andnot_ps(_mm256_set1_ps(-0.0f), a.v)}; }
inline F32 sqrt(F32 a) { return {_mm256_sqrt_ps(a.v)}; }
inline F32 if_less(F32 a, F32 b, F32 yes, F32 no) {
  return {_mm256_blendv_ps(no.v, yes.v, _mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ))};
}

struct Codes {
  __m256i low, high;
};
struct Weights {
  __m256i low, high;
};
using Sums = I16;
inline Codes unpack_codes(const uint8_t* p) {
  const __m256i bytes = load256(p), nibble = _mm256_set1_epi8(15);
  return {_mm256_and_si256(bytes, nibble), _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble)};
}
inline Weights load_weights(const int8_t* p) { return {broadcast_four(p), broadcast_four(p + 4)}; }
// maddubs saturates at 32767, which two products of a nibble and a byte cannot reach.
inline Sums add_products(Sums sums, const Codes& c, const Weights& w) {
  return sums + I16{_mm256_maddubs_epi16(c.low, w.low)} + I16{_mm256_maddubs_epi16(c.high, w.high)};
}
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  const __m256i top = _mm256_set1_epi8(15);
  return add_products(sums, c, {_mm256_sub_epi8(c.low, top), _mm256_sub_epi8(c.high, top)});
}
inline I16 narrowed(Sums sums) { return sums; }
inline Codes signed_codes(const Codes& c) {
  return {_mm256_sub_epi8(c.low, _mm256_set1_epi8(8)),
          _mm256_sub_epi8(c.high, _mm256_set1_epi8(8))};
}
inline Sums add_signed_products(Sums sums, const Codes& c, const Weights& w) {
  return add_products(sums, {w.low, w.high}, {c.low, c.high});
}

}  // namespace placeprint::avx2
