// The safetensors file around a model: its manifest, its checksum and its named arrays.
#pragma once

#include <string>
#include <type_traits>

#include "base/fault.h"
#include "data/parts.h"
#include "format/json.h"

namespace placeprint {

constexpr int kFormat = 3;

class Container {
 public:
  // Refuses bytes that are of another kind, cut, altered or of a newer format.
  Fault open(Span<uint8_t> bytes);

  int format() const { return format_; }
  Json manifest() const { return manifest_; }
  bool has(const char* name) const { return bool(header_[name]); }

  // A view of an array. If it is missing or malformed the view is empty, and `fault` tells.
  template <typename T>
  Span<T> array(const char* name) {
    const char kind = std::is_floating_point_v<T> ? 'F' : std::is_signed_v<T> ? 'I' : 'U';
    const Span<uint8_t> bytes = find(name, kind + std::to_string(8 * sizeof(T)), sizeof(T));
    return {reinterpret_cast<const T*>(bytes.data), bytes.size / sizeof(T)};
  }
  // An array's extent along one axis, or 0.
  int extent(const char* name, int axis) const;
  size_t bytes_of(const char* name) const;
  const Fault& fault() const { return fault_; }

 private:
  Span<uint8_t> find(const char* name, const std::string& type, size_t width);
  bool checksum_matches(Span<uint8_t> bytes);

  Span<uint8_t> body_;
  std::string manifest_text_;
  Json header_, manifest_;
  int format_ = 0;
  Fault fault_;
};

}  // namespace placeprint
