// Reading the fields of a protobuf message, as far as ONNX files need it.
#pragma once

#include <cstdint>
#include <string_view>

namespace placeprint::protobuf {

using Bytes = std::string_view;

inline bool read_varint(Bytes& rest, uint64_t& value) {
  value = 0;
  for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
    const uint8_t byte = static_cast<uint8_t>(rest[0]);
    rest.remove_prefix(1);
    value |= uint64_t{byte & 127u} << shift;
    if (byte < 128) return true;
  }
  return false;
}

// A protobuf field's key: its number in onnx.proto, and how it is written.
constexpr uint64_t whole(int number) { return number << 3; }
constexpr uint64_t nested(int number) { return number << 3 | 2; }
constexpr uint64_t real(int number) { return number << 3 | 5; }

// Calls visit(key, whole number, bytes) on each field. False if one is malformed or refused.
template <typename Visit>
bool each_field(Bytes rest, Visit visit) {
  while (!rest.empty()) {
    uint64_t key, value = 4;
    if (!read_varint(rest, key)) return false;
    const uint64_t kind = key & 7;
    if (kind != 5 && !((kind == 0 || kind == 2) && read_varint(rest, value))) return false;
    if (kind != 0 && value > rest.size()) return false;
    const Bytes bytes = rest.substr(0, kind == 0 ? 0 : static_cast<size_t>(value));
    if (!visit(key, value, bytes)) return false;
    rest.remove_prefix(bytes.size());
  }
  return true;
}

}  // namespace placeprint::protobuf
