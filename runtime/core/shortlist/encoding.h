// A frame's distance profiles and signature, from the sums that `Kernels::measure` has gathered.
#pragma once

#include "data/workspace.h"

namespace placeprint {

// [kProfileSize][chosen references]: the share of queries nearer than each edge, in 4096ths, and
// then the least distance. These are Chin and Suter's equation 3, summed from the near end. All are
// whole numbers, so every runtime sends them down the same branches.
void write_profiles(const Workspace& work, float* profiles);

// [words][kWordParts]: the signs of each word's summed residuals. Returns the words held.
int write_signature(const Workspace& work, const References& references, int16_t* signature);

}  // namespace placeprint
