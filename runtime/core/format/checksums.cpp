#include "format/checksums.h"

#include <algorithm>

namespace placeprint {
namespace {

// Row k carries a byte across k more bytes, so that sixteen are taken in one step.
constexpr auto kRemainders = [] {
  std::array<std::array<uint32_t, 256>, 16> table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t rest = byte;
    for (int bit = 0; bit < 8; ++bit) rest = rest >> 1 ^ (rest & 1 ? 0xedb88320 : 0);
    table[0][byte] = rest;
  }
  for (int k = 1; k < 16; ++k)
    for (int byte = 0; byte < 256; ++byte)
      table[k][byte] = table[k - 1][byte] >> 8 ^ table[0][table[k - 1][byte] & 255];
  return table;
}();

// The first 32 bits after the point of the square or cube roots of the first primes.
template <size_t kCount>
constexpr std::array<uint32_t, kCount> root_fractions(int degree) {
  std::array<uint32_t, kCount> table{};
  for (size_t found = 0, n = 2; found < kCount; ++n) {
    size_t divisor = 2;
    while (n % divisor != 0) ++divisor;
    if (divisor < n) continue;
    double root = 8;
    for (int step = 0; step < 20; ++step)
      root += (static_cast<double>(n) / (degree == 2 ? root : root * root) - root) / degree;
    table[found++] = static_cast<uint32_t>((root - static_cast<int>(root)) * 4294967296.0);
  }
  return table;
}

uint32_t turned(uint32_t x, int by) { return x >> by | x << (32 - by); }

void compress(std::array<uint32_t, 8>& state, const uint8_t* block) {
  static constexpr auto kRounds = root_fractions<64>(3);
  uint32_t w[64];
  for (int i = 0; i < 16; ++i, block += 4)
    w[i] = uint32_t{block[0]} << 24 | block[1] << 16 | block[2] << 8 | block[3];
  for (int i = 16; i < 64; ++i) {
    const uint32_t x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + (turned(x, 7) ^ turned(x, 18) ^ x >> 3) + w[i - 7] +
           (turned(y, 17) ^ turned(y, 19) ^ y >> 10);
  }
  auto [a, b, c, d, e, f, g, h] = state;
  for (int i = 0; i < 64; ++i) {
    const uint32_t first = h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) +
                           ((e & f) ^ (~e & g)) + kRounds[i] + w[i];
    const uint32_t second =
        (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  const uint32_t sums[8] = {a, b, c, d, e, f, g, h};
  for (int i = 0; i < 8; ++i) state[i] += sums[i];
}

}  // namespace

uint32_t crc32(Span<uint8_t> bytes, uint32_t earlier) {
  uint32_t rest = ~earlier;
  size_t at = 0;
  for (; at + 16 <= bytes.size; at += 16) {
    uint32_t next = 0;
    for (int i = 4; i < 16; ++i) next ^= kRemainders[15 - i][bytes[at + i]];
    for (int i = 0; i < 4; ++i) next ^= kRemainders[15 - i][(bytes[at + i] ^ rest >> 8 * i) & 255];
    rest = next;
  }
  for (; at < bytes.size; ++at) rest = rest >> 8 ^ kRemainders[0][(rest ^ bytes[at]) & 255];
  return ~rest;
}

// A remainder is a polynomial, with the constant term in its top bit. Appending a byte multiplies
// it by x^8, and squaring gives the factor for any number of bytes.
uint32_t joined_crc32(uint32_t first, uint32_t second, size_t second_size) {
  const auto product = [](uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (; a != 0; a <<= 1, b = b >> 1 ^ (b & 1 ? 0xedb88320 : 0)) sum ^= a >> 31 ? b : 0;
    return sum;
  };
  for (uint32_t factor = 1 << 23; second_size > 0;
       second_size >>= 1, factor = product(factor, factor))
    if (second_size & 1) first = product(first, factor);
  return first ^ second;
}

std::array<uint8_t, 32> sha256(Span<uint8_t> first, Span<uint8_t> second) {
  static constexpr auto kStart = root_fractions<8>(2);
  std::array<uint32_t, 8> state = kStart;
  const uint64_t length = uint64_t{first.size} + second.size;
  uint8_t padding[72] = {0x80}, block[64];
  const size_t padded = 64 - (length + 8) % 64 + 8;
  for (size_t i = 0; i < 8; ++i)
    padding[padded - 1 - i] = static_cast<uint8_t>(8 * length >> 8 * i);
  size_t filled = 0;
  for (const Span<uint8_t> run : {first, second, Span<uint8_t>{padding, padded}})
    for (size_t at = 0; at < run.size;) {
      const size_t count = std::min(64 - filled, run.size - at);
      std::copy_n(run.data + at, count, block + filled);
      at += count;
      filled = (filled + count) % 64;
      if (filled == 0) compress(state, block);
    }
  std::array<uint8_t, 32> digest{};
  for (int i = 0; i < 32; ++i) digest[i] = static_cast<uint8_t>(state[i / 4] >> (24 - i % 4 * 8));
  return digest;
}

}  // namespace placeprint
