#include "taught/chunks.h"

#include <algorithm>

#include "format/checksums.h"

namespace placeprint {
namespace {

constexpr size_t kFormatAt = 8, kChecksumAt = 12, kSizeAt = 16, kSealAt = 28;

}  // namespace

uint64_t read(const uint8_t* at, int width) {
  uint64_t value = 0;
  for (int i = 0; i < width; ++i) value |= uint64_t{at[i]} << 8 * i;
  return value;
}

void write(Bytes& out, uint64_t value, int width) {
  for (int i = 0; i < width; ++i) out.push_back(static_cast<uint8_t>(value >> 8 * i));
}

Fault unknown(std::string_view tag) {
  if (tag[0] >= 'a' && tag[0] <= 'z') return {};
  return {PP_TOO_NEW, "holds a part that is newer than this placeprint"};
}

Fault Committed::read(Span<uint8_t> start, const FileKind& kind) {
  const auto field = [&](size_t at, int width) { return placeprint::read(start.data + at, width); };
  if (text_of(start).substr(0, kind.magic.size()) != kind.magic.substr(0, start.size))
    return {PP_NOT_A_MODEL, "is not " + std::string(kind.called)};
  if (start.size < PP_TAUGHT_HEADER) return damaged("it is cut short");
  if (crc32({start.data, kSealAt}) != field(kSealAt, 4))
    return damaged("its header does not match its checksum");
  if (const uint64_t format = field(kFormatAt, 4); format != kind.format)
    return {PP_TOO_NEW, "has format " + std::to_string(format) + ", and this placeprint reads " +
                            std::to_string(kind.format)};
  const uint64_t stated = field(kSizeAt, 8);
  if (stated < PP_TAUGHT_HEADER || stated > kMaxTaughtBytes)
    return damaged("its size is out of range");
  *this = {static_cast<size_t>(stated), static_cast<uint32_t>(field(kChecksumAt, 4))};
  return {};
}

Committed Committed::with(size_t more, uint32_t its_checksum) const {
  return {size + more, joined_crc32(checksum, its_checksum, more)};
}

Committed Committed::with(Span<uint8_t> more) const {
  return {size + more.size, crc32(more, checksum)};
}

std::array<uint8_t, PP_TAUGHT_HEADER> Committed::header(const FileKind& kind) const {
  Bytes out(kind.magic.begin(), kind.magic.end());
  write(out, kind.format, 4);
  write(out, checksum, 4);
  write(out, size, 8);
  write(out, 0, 4);
  write(out, crc32(span_of(out)), 4);
  std::array<uint8_t, PP_TAUGHT_HEADER> header;
  std::copy_n(out.begin(), header.size(), header.begin());
  return header;
}

}  // namespace placeprint
