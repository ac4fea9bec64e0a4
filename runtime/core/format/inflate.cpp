#include "format/inflate.h"

#include <algorithm>

namespace placeprint {
namespace {

// Past the end it gives zeros, and `overrun` tells.
struct Bits {
  Span<uint8_t> bytes;
  uint64_t at = 0;

  bool overrun() const { return at > uint64_t{bytes.size} * 8; }
  int bit() {
    const uint64_t own = at++;
    return overrun() ? 0 : bytes[static_cast<size_t>(own / 8)] >> own % 8 & 1;
  }
  int number(int width) {
    int value = 0;
    for (int i = 0; i < width; ++i) value |= bit() << i;
    return value;
  }
};

// A canonical Huffman code: the codes of each length count up, in the order of their symbols.
struct Code {
  uint16_t symbols[288];
  int ends[16] = {};  // of each length's symbols

  Code(const uint8_t* lengths, int count) {
    for (int length = 1, next = 0; length < 16; ends[length++] = next)
      for (int symbol = 0; symbol < count; ++symbol)
        if (lengths[symbol] == length) symbols[next++] = static_cast<uint16_t>(symbol);
  }
  // The next symbol, or -1.
  int read(Bits& bits) const {
    for (int length = 1, unused = 0; length < 16; ++length) {
      unused = 2 * unused + bits.bit();
      if (ends[length - 1] + unused < ends[length]) return symbols[ends[length - 1] + unused];
      unused -= ends[length] - ends[length - 1];
    }
    return -1;
  }
};

// Lengths and distances: after the first few, each `group` of symbols takes one more extra bit.
int ranged(Bits& bits, int symbol, int group) {
  const int extra = symbol / group - 1;
  return extra < 0 ? symbol : ((group + symbol % group) << extra) + bits.number(extra);
}

bool read_lengths(Bits& bits, uint8_t* lengths, int count) {
  static constexpr int kOrder[19] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                     11, 4,  12, 3, 13, 2, 14, 1, 15};
  uint8_t own[19] = {};
  for (int i = 0, given = 4 + bits.number(4); i < given; ++i)
    own[kOrder[i]] = static_cast<uint8_t>(bits.number(3));
  const Code code(own, 19);
  for (int at = 0; at < count;) {
    const int symbol = code.read(bits);
    if (symbol < 0 || (symbol == 16 && at == 0)) return false;
    const int run = symbol < 16   ? 1
                    : symbol < 18 ? 3 + bits.number(symbol - 14)
                                  : 11 + bits.number(7);
    if (at + run > count) return false;
    std::fill_n(lengths + at, run, symbol < 16 ? symbol : symbol == 16 ? lengths[at - 1] : 0);
    at += run;
  }
  return true;
}

bool read_coded(Bits& bits, bool fixed, size_t limit, std::vector<uint8_t>& out) {
  uint8_t lengths[320];
  const int literals = fixed ? 288 : 257 + bits.number(5), far = fixed ? 30 : 1 + bits.number(5);
  if (fixed)
    for (int i = 0; i < 320; ++i)
      lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < 288 ? 8 : 5;
  else if (!read_lengths(bits, lengths, literals + far))
    return false;
  const Code symbols(lengths, literals), distances(lengths + literals, far);
  for (int symbol; (symbol = symbols.read(bits)) != 256;) {
    if (symbol < 0 || symbol > 285 || bits.overrun() || out.size() > limit) return false;
    if (symbol < 256) {
      out.push_back(static_cast<uint8_t>(symbol));
      continue;
    }
    const size_t run = symbol == 285 ? 258 : 3 + ranged(bits, symbol - 257, 4);
    const int distance = distances.read(bits);
    if (distance < 0 || distance > 29) return false;
    const size_t back = 1 + ranged(bits, distance, 2), end = out.size();
    if (back > end) return false;
    out.resize(end + run);
    for (size_t i = end; i < end + run; ++i) out[i] = out[i - back];
  }
  return true;
}

bool read_stored(Bits& bits, std::vector<uint8_t>& out) {
  bits.at = (bits.at + 7) / 8 * 8;
  const int length = bits.number(16);
  if (length + bits.number(16) != 0xffff) return false;
  for (int i = 0; i < length; ++i) out.push_back(static_cast<uint8_t>(bits.number(8)));
  return true;
}

}  // namespace

// The stream's own Adler sum is not read: the model's checksum covers these bytes.
bool inflate(Span<uint8_t> packed, size_t limit, std::vector<uint8_t>& out) {
  Bits bits{packed};
  if ((bits.number(16) & 0x200f) != 8) return false;
  for (bool last = false; !last;) {
    last = bits.bit();
    const int kind = bits.number(2);
    const bool read =
        kind == 0 ? read_stored(bits, out) : kind < 3 && read_coded(bits, kind == 1, limit, out);
    if (!read || bits.overrun() || out.size() > limit) return false;
  }
  return true;
}

}  // namespace placeprint
