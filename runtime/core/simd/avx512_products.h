// The products of codes by the dot-product instructions of AVX-512 (VNNI).
#pragma once

#include "simd/avx2.h"

namespace placeprint::avx2::vnni {

constexpr int kQueriesAtOnce = 4, kBlocksAtOnce = 4;

// A keypoint's four codes fill one 32-bit lane.
struct Codes {
  __m512i v;
};
struct Weights {
  __m512i v;
};
struct Sums {
  __m512i v;
};
// The forms with a mask are used because GCC 12 warns of its own headers in the plain ones.
constexpr __mmask16 kAll = 0xffff;
inline Codes unpack_codes(const uint8_t* p) {
  const __m512i pairs = _mm512_maskz_cvtepu16_epi32(kAll, load256(p));
  const __m512i both = _mm512_or_si512(pairs, _mm512_maskz_slli_epi32(kAll, pairs, 12));
  return {_mm512_and_si512(both, _mm512_set1_epi8(15))};
}
inline Weights load_weights(const int8_t* p) {
  int32_t four;
  std::memcpy(&four, p + 2, sizeof four);
  return {_mm512_set1_epi32(four)};
}
inline Sums add_products(const Sums& sums, const Codes& c, const Weights& w) {
  return {_mm512_dpbusd_epi32(sums.v, c.v, w.v)};
}
inline Sums add_centred_squares(const Sums& sums, const Codes& c) {
  return add_products(sums, c, {_mm512_sub_epi8(c.v, _mm512_set1_epi8(15))});
}
inline I16 narrowed(const Sums& sums) { return {_mm512_maskz_cvtepi32_epi16(kAll, sums.v)}; }
inline Codes signed_codes(const Codes& c) { return {_mm512_sub_epi8(c.v, _mm512_set1_epi8(8))}; }
inline Sums add_signed_products(const Sums& sums, const Codes& c, const Weights& w) {
  return add_products(sums, {w.v}, {c.v});
}

}  // namespace placeprint::avx2::vnni
