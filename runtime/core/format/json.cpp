#include "format/json.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace placeprint {
namespace {

constexpr int kMaxDepth = 512;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

int hex_digit(char c) {
  return is_digit(c) ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

// Each method steps over one thing, and returns whether it was there and well formed.
struct Scanner {
  std::string_view text;
  size_t at = 0;

  char peek() const { return at < text.size() ? text[at] : '\0'; }
  bool take(char c) { return peek() == c && ++at; }
  bool take_any(std::string_view set) { return set.find(peek()) != set.npos && ++at; }
  bool word(std::string_view w) { return text.substr(at, w.size()) == w && (at += w.size()); }
  void space() {
    while (take_any(" \t\r\n")) {
    }
  }
  bool digits() {
    const size_t start = at;
    while (is_digit(peek())) ++at;
    return at > start;
  }
  bool number() {
    take('-');
    if (!(take('0') || digits()) || (take('.') && !digits())) return false;
    if (!take_any("eE")) return true;
    take_any("+-");
    return digits();
  }
  bool string() {
    if (!take('"')) return false;
    while (!take('"')) {
      if (static_cast<unsigned char>(peek()) < 32) return false;
      if (text[at++] != '\\' || take_any("\"\\/bfnrt")) continue;
      if (!take('u')) return false;
      for (int i = 0; i < 4; ++i, ++at)
        if (hex_digit(peek()) < 0) return false;
    }
    return true;
  }
  bool value(int depth) {
    const bool object = take('{');
    if (!object && !take('['))
      return peek() == '"' ? string() : word("true") || word("false") || word("null") || number();
    space();
    if (take(object ? '}' : ']')) return true;
    do {
      space();
      if (object && !(string() && (space(), take(':')))) return false;
      space();
      if (depth == kMaxDepth || !value(depth + 1)) return false;
      space();
    } while (take(','));
    return take(object ? '}' : ']');
  }
};

uint32_t code_unit(std::string_view digits) {
  uint32_t unit = 0;
  for (int i = 0; i < 4; ++i) unit = unit << 4 | static_cast<uint32_t>(hex_digit(digits[i]));
  return unit;
}

void append_utf8(std::string& out, uint32_t point) {
  const int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  out += static_cast<char>(following == 0 ? point : 0xff80u >> following | point >> 6 * following);
  for (int i = following - 1; i >= 0; --i) out += static_cast<char>(0x80 | (point >> 6 * i & 63));
}

}  // namespace

Json Json::parse(std::string_view text) {
  Scanner scanner{text};
  scanner.space();
  const size_t start = scanner.at;
  if (!scanner.value(0)) return {};
  const Json value(text.substr(start, scanner.at - start));
  scanner.space();
  return scanner.at == text.size() ? value : Json();
}

Json::Iterator::Iterator(std::string_view rest)
    : rest_(rest.substr(std::min(rest.find_first_not_of(" \t\r\n,:"), rest.size()))) {
  Scanner scanner{rest_};
  length_ = scanner.value(0) ? scanner.at : 0;
}

// Not strtod, which follows the locale.
double Json::number() const {
  Scanner scanner{text_};
  const bool negative = scanner.take('-');
  if (!is_digit(scanner.peek())) return std::numeric_limits<double>::quiet_NaN();
  double value = 0, power = 1;
  int64_t exponent = 0, written = 0;
  while (is_digit(scanner.peek())) value = 10 * value + (text_[scanner.at++] - '0');
  if (scanner.take('.'))
    for (; is_digit(scanner.peek()); --exponent) value = 10 * value + (text_[scanner.at++] - '0');
  scanner.take_any("eE");
  const int sign = scanner.take('-') ? -1 : (scanner.take('+'), 1);
  while (is_digit(scanner.peek()))
    written = std::min<int64_t>(10 * written + (text_[scanner.at++] - '0'), 999);
  exponent = std::clamp<int64_t>(exponent + sign * written, -999, 999);
  for (int64_t i = 0; i < std::max(exponent, -exponent); ++i) power *= 10;
  value = exponent < 0 ? value / power : value * power;
  return negative ? -value : value;
}

std::string Json::string() const {
  std::string out;
  for (size_t at = 1; is_string() && at + 1 < text_.size(); ++at) {
    if (text_[at] != '\\') {
      out += text_[at];
    } else if (text_[++at] != 'u') {
      out += "\"\\/\b\f\n\r\t"[std::string_view("\"\\/bfnrt").find(text_[at])];
    } else {
      uint32_t point = code_unit(text_.substr(at + 1));
      at += 4;
      if (point >> 10 == 0x36 && text_.substr(at + 1, 2) == "\\u")
        if (const uint32_t low = code_unit(text_.substr(at + 3)); low >> 10 == 0x37)
          point = 0x10000 + ((point & 1023) << 10 | (low & 1023)), at += 6;
      append_utf8(out, point);
    }
  }
  return out;
}

Json Json::operator[](std::string_view key) const {
  for (Iterator at = begin(); is_object() && at != end(); ++at) {
    const bool found = (*at).string() == key;
    ++at;
    if (found) return *at;
  }
  return {};
}

}  // namespace placeprint
