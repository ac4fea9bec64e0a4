// The SIMD layer in plain C++. It defines what each operation means: every other form gives the
// same bits. Vectors are 256 bits wide on every processor, so that sums are taken in one order.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace placeprint::portable {

// How many queries' sums against how many blocks of a leaf fit in the registers together.
constexpr int kQueriesAtOnce = 1, kBlocksAtOnce = 4;

struct I16 {
  int16_t v[16];
};
struct I32 {
  int32_t v[8];
};
struct F32 {
  float v[8];
};

#define PP_LANES(Type, count, expression)                             \
  Type r;                                                             \
  for (int i = 0; i < count; ++i)                                     \
    r.v[i] = static_cast<std::decay_t<decltype(r.v[0])>>(expression); \
  return r

inline I16 load(const int16_t* p) { PP_LANES(I16, 16, p[i]); }
inline I16 load(const uint8_t* p) { PP_LANES(I16, 16, p[i]); }
inline I32 load(const int32_t* p) { PP_LANES(I32, 8, p[i]); }
inline F32 load(const float* p) { PP_LANES(F32, 8, p[i]); }
// Eight 16-bit values, widened.
inline I32 load_wide(const int16_t* p) { PP_LANES(I32, 8, p[i]); }
inline void store(int16_t* p, I16 a) { std::memcpy(p, a.v, sizeof a.v); }
inline void store(int32_t* p, I32 a) { std::memcpy(p, a.v, sizeof a.v); }
inline void store(float* p, F32 a) { std::memcpy(p, a.v, sizeof a.v); }
// Narrowing stores saturate.
inline void store(int16_t* p, I32 a) {
  for (int i = 0; i < 8; ++i) p[i] = static_cast<int16_t>(std::clamp(a.v[i], -32768, 32767));
}
inline void store(uint8_t* p, I32 a) {
  for (int i = 0; i < 8; ++i) p[i] = static_cast<uint8_t>(std::clamp(a.v[i], 0, 255));
}
inline I16 i16(int a) { PP_LANES(I16, 16, a); }
inline I32 i32(int a) { PP_LANES(I32, 8, a); }
inline F32 f32(float a) { PP_LANES(F32, 8, a); }

// 16-bit arithmetic wraps. Comparisons give -1 for true.
inline I16 operator+(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] + b.v[i]); }
inline I16 operator-(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] - b.v[i]); }
inline I16 operator*(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] * b.v[i]); }
inline I16 operator&(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] & b.v[i]); }
inline I16 operator|(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] | b.v[i]); }
inline I16 operator^(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] ^ b.v[i]); }
inline I16 operator==(I16 a, I16 b) { PP_LANES(I16, 16, -(a.v[i] == b.v[i])); }
inline I16 operator<(I16 a, I16 b) { PP_LANES(I16, 16, -(a.v[i] < b.v[i])); }
inline I16 min(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
inline I16 max(I16 a, I16 b) { PP_LANES(I16, 16, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }
inline I16 abs(I16 a) { PP_LANES(I16, 16, a.v[i] < 0 ? -a.v[i] : a.v[i]); }
// a * b / 32768, rounded. The two must not both be -32768.
inline I16 scale(I16 a, I16 b) { PP_LANES(I16, 16, (a.v[i] * b.v[i] + 16384) >> 15); }
// The set bits in each lane of three vectors together.
inline I16 count_bits(I16 a, I16 b, I16 c) {
  const auto count = [](uint16_t x) {
    x = static_cast<uint16_t>(x - ((x >> 1) & 0x5555));
    x = static_cast<uint16_t>((x & 0x3333) + ((x >> 2) & 0x3333));
    x = static_cast<uint16_t>((x + (x >> 4)) & 0x0f0f);
    return (x + (x >> 8)) & 31;
  };
  PP_LANES(I16, 16, count(a.v[i]) + count(b.v[i]) + count(c.v[i]));
}
inline I16 count_bits(I16 a) { return count_bits(a, i16(0), i16(0)); }
// Bit i is set where lane i of a comparison is true.
inline unsigned bits(I16 mask) {
  unsigned r = 0;
  for (int i = 0; i < 16; ++i) r |= static_cast<unsigned>(mask.v[i] < 0) << i;
  return r;
}
inline bool any(I16 mask) {
  uint64_t words[4];
  std::memcpy(words, mask.v, sizeof words);
  return (words[0] | words[1] | words[2] | words[3]) != 0;
}
inline int least(I16 a) { return *std::min_element(a.v, a.v + 16); }
// Lanes 0, 2, 4 ... of a and then of b, none of them negative.
inline I16 even_lanes(I16 a, I16 b) { PP_LANES(I16, 16, i < 8 ? a.v[2 * i] : b.v[2 * i - 16]); }
// Products of neighbouring lanes, added in pairs.
inline I32 dot_pairs(I16 a, I16 b) {
  PP_LANES(I32, 8, int64_t{a.v[2 * i] * b.v[2 * i]} + a.v[2 * i + 1] * b.v[2 * i + 1]);
}
// Adds the same products to whichever lanes suit the processor, for `sum_each` to gather.
inline I32 add_dot(I32 sum, I16 a, I16 b) {
  const I32 products = dot_pairs(a, b);
  PP_LANES(I32, 8, sum.v[i] + products.v[i]);
}
// base[index] and base[index + 1] for each of eight indexes.
inline I16 gather_pairs(const int16_t* base, const int32_t* index) {
  PP_LANES(I16, 16, base[index[i / 2] + i % 2]);
}
// The low and the high half of each lane.
inline I16 as_pairs(I32 a) { PP_LANES(I16, 16, a.v[i / 2] >> (i % 2 * 16)); }

inline I32 operator+(I32 a, I32 b) { PP_LANES(I32, 8, a.v[i] + b.v[i]); }
inline I32 operator-(I32 a, I32 b) { PP_LANES(I32, 8, a.v[i] - b.v[i]); }
inline I32 operator*(I32 a, I32 b) { PP_LANES(I32, 8, a.v[i] * b.v[i]); }
inline I32 operator&(I32 a, I32 b) { PP_LANES(I32, 8, a.v[i] & b.v[i]); }
inline I32 operator>>(I32 a, int n) { PP_LANES(I32, 8, a.v[i] >> n); }
inline I32 operator<<(I32 a, int n) { PP_LANES(I32, 8, static_cast<uint32_t>(a.v[i]) << n); }
// Lane i is the sum of all lanes of eight[i].
inline I32 sum_each(const I32* eight) {
  I32 r{};
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j) r.v[i] += eight[i].v[j];
  return r;
}

inline F32 to_float(I32 a) { PP_LANES(F32, 8, a.v[i]); }
// Rounds towards zero. The value must fit.
inline I32 to_int(F32 a) { PP_LANES(I32, 8, a.v[i]); }
inline F32 operator+(F32 a, F32 b) { PP_LANES(F32, 8, a.v[i] + b.v[i]); }
inline F32 operator-(F32 a, F32 b) { PP_LANES(F32, 8, a.v[i] - b.v[i]); }
inline F32 operator*(F32 a, F32 b) { PP_LANES(F32, 8, a.v[i] * b.v[i]); }
inline F32 operator/(F32 a, F32 b) { PP_LANES(F32, 8, a.v[i] / b.v[i]); }
inline F32 min(F32 a, F32 b) { PP_LANES(F32, 8, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
inline F32 max(F32 a, F32 b) { PP_LANES(F32, 8, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }
inline F32 abs(F32 a) { PP_LANES(F32, 8, std::fabs(a.v[i])); }
inline F32 sqrt(F32 a) { PP_LANES(F32, 8, std::sqrt(a.v[i])); }
// a < b ? yes : no
inline F32 if_less(F32 a, F32 b, F32 yes, F32 no) {
  PP_LANES(F32, 8, a.v[i] < b.v[i] ? yes.v[i] : no.v[i]);
}

// Four 4-bit codes for each of 16 keypoints, in whatever form this processor multiplies fastest.
struct Codes {
  I16 of[4];
};
// Four values of one query descriptor, likewise, and a sum for each keypoint.
struct Weights {
  I16 of[4];
};
using Sums = I16;
// The low nibbles of 16 pairs of bytes, and then the high ones.
inline Codes unpack_codes(const uint8_t* p) {
  Codes r;
  for (int k = 0; k < 4; ++k)
    for (int i = 0; i < 16; ++i)
      r.of[k].v[i] = static_cast<int16_t>(p[2 * i + k % 2] >> (k / 2 * 4) & 15);
  return r;
}
// `p` holds each pair of values twice, which lets x86 broadcast them with a plain load.
inline Weights load_weights(const int8_t* p) {
  return {{i16(p[0]), i16(p[1]), i16(p[4]), i16(p[5])}};
}
inline Sums add_products(Sums sums, const Codes& c, const Weights& w) {
  return sums + c.of[0] * w.of[0] + c.of[1] * w.of[1] + c.of[2] * w.of[2] + c.of[3] * w.of[3];
}
// Adds c * (c - 15) for each code.
inline Sums add_centred_squares(Sums sums, const Codes& c) {
  for (const I16& code : c.of) sums = sums + code * (code - i16(15));
  return sums;
}
inline I16 narrowed(Sums sums) { return sums; }
// Each code less 8, and the products of those with values from 0 to 127.
inline Codes signed_codes(Codes c) {
  for (I16& code : c.of) code = code - i16(8);
  return c;
}
inline Sums add_signed_products(Sums sums, const Codes& c, const Weights& w) {
  return add_products(sums, c, w);
}

#undef PP_LANES

}  // namespace placeprint::portable
