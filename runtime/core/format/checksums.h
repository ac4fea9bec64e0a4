// The checksums of the file formats. A file's checksum covers the bytes before and after itself.
#pragma once

#include <array>
#include <cstdint>

#include "data/parts.h"

namespace placeprint {

// As zlib's. Formats 2 and later use it, since it is several times faster than SHA-256 on a small
// board.
uint32_t crc32(Span<uint8_t> bytes, uint32_t earlier = 0);
// The CRC-32 of two concatenated runs of bytes, computed from the CRC-32 of each.
uint32_t joined_crc32(uint32_t first, uint32_t second, size_t second_size);

// FIPS 180-4, for format 1.
std::array<uint8_t, 32> sha256(Span<uint8_t> first, Span<uint8_t> second);

}  // namespace placeprint
