// A file that only grows at its end: a header that vouches for its content, and then tagged chunks
// (docs/format.md). Taught places and maps are both kept so.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "data/parts.h"

namespace placeprint {

constexpr size_t kMaxTaughtBytes = 1 << 30;
constexpr size_t kChunkStart = 8;  // the bytes of a tag and a length

using Bytes = std::vector<uint8_t>;

struct FileKind {
  std::string_view magic, called;
  unsigned format;
};

// What the header vouches for. Bytes beyond that are a change whose writing was cut short.
struct Committed {
  size_t size = PP_TAUGHT_HEADER;  // with the header
  uint32_t checksum = 0;           // of what follows the header

  // From the start of a file. Refuses one of another kind, or of a newer format.
  Fault read(Span<uint8_t> start, const FileKind& kind);
  Committed with(size_t more, uint32_t its_checksum) const;
  Committed with(Span<uint8_t> more) const;
  std::array<uint8_t, PP_TAUGHT_HEADER> header(const FileKind& kind) const;
};

// Whole numbers of `width` bytes, the lowest first.
uint64_t read(const uint8_t* at, int width);
void write(Bytes& out, uint64_t value, int width);

inline std::string_view text_of(Span<uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}

template <typename Content>
void write_chunk(Bytes& out, std::string_view tag, const Content& content) {
  for (const char letter : tag) out.push_back(static_cast<uint8_t>(letter));
  write(out, static_cast<uint64_t>(content.end() - content.begin()), 4);
  out.insert(out.end(), content.begin(), content.end());
}

// Visits each tag with its content, up to the first fault.
template <typename Visit>
Fault each_chunk(Span<uint8_t> rest, Visit visit) {
  while (rest.size > 0) {
    const uint64_t size = rest.size < kChunkStart ? 0 : read(rest.data + 4, 4);
    if (size + kChunkStart > rest.size) return damaged("a part runs past its end");
    const Span<uint8_t> content{rest.data + kChunkStart, static_cast<size_t>(size)};
    if (Fault fault = visit(text_of({rest.data, 4}), content)) return fault;
    rest = {content.end(), rest.size - kChunkStart - content.size};
  }
  return {};
}

// A later version marks what may be skipped with a small first letter. Any other tag is a fault.
Fault unknown(std::string_view tag);

inline Fault unless(const char* cause) { return cause != nullptr ? damaged(cause) : Fault{}; }

}  // namespace placeprint
