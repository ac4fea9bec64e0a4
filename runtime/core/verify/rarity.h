// How rare a stored keypoint is in its photo, and so how much a match to it proves.
#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace placeprint {

// The rarity of each keypoint of a place, as the bits of its traits.
std::vector<uint8_t> rate_keypoints(const Kernels& kernels, const Stored& place,
                                    const Tree& background);

}  // namespace placeprint
