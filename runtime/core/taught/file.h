// The file of taught places: a header, and one lesson after another (docs/format.md).
#pragma once

#include <string>
#include <vector>

#include "base/fault.h"
#include "enrol/views.h"
#include "taught/chunks.h"

namespace placeprint {

constexpr FileKind kTaughtFile{"PPTAUGHT", "a file of taught places", 1};
constexpr size_t kMaxName = 255, kMaxInfo = 1 << 18;
constexpr int kMaxTaughtPhotos = 256;  // of one lesson

// One call of `pp_teach`.
struct Lesson {
  std::string name, info;  // the info may be empty
  std::vector<std::string> twins;
  int quality = 0;
  std::vector<Span<uint8_t>> photos;  // checked, and still encoded
  Span<uint8_t> bytes;                // the whole of it in the file
  uint32_t checksum = 0;              // of those bytes
};

struct TaughtFile {
  // Refuses bytes that are of another kind, cut, altered or of a newer format.
  Fault open(Span<uint8_t> bytes);
  // Writes the file without one place's lessons, and returns its size. `out` may be its own bytes.
  size_t without(const std::string& name, uint8_t* out) const;

  Span<uint8_t> bytes;
  Committed committed;
  std::vector<Lesson> lessons;
};

// Null, or why a lesson cannot have them.
const char* check_name(std::string_view name);
const char* check_info(std::string_view info);

Bytes encode(const Lesson& lesson);
Bytes encode(const TaughtPhoto& photo);
TaughtPhoto decode_photo(Span<uint8_t> checked);

}  // namespace placeprint
