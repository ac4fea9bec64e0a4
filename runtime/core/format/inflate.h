// Unpacking a zlib stream (RFC 1950 and 1951).
#pragma once

#include <vector>

#include "data/parts.h"

namespace placeprint {

// False if the stream is malformed or cut short, or would unpack to more than `limit` bytes.
bool inflate(Span<uint8_t> packed, size_t limit, std::vector<uint8_t>& out);

}  // namespace placeprint
