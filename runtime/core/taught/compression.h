// A taught photo's keypoints in about 32 bytes each (docs/format.md).
//
// A descriptor's neighbouring cells and directions are alike, so a cosine transform gathers most of
// it in a few coefficients. These are rounded, and written with an adaptive range coder.
#pragma once

#include "enrol/keypoints.h"

namespace placeprint {

// The output is padded to this, so that a small file cannot ask for a great deal of work.
constexpr size_t kLeastKeypointBytes = 4;

// The descriptors are as sampled.
std::vector<uint8_t> compress(const KeypointSet& set);
// Any bytes give some keypoints.
KeypointSet decompress(Span<uint8_t> bytes, size_t count);

}  // namespace placeprint
