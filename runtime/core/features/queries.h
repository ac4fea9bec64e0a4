// From a picture's extrema to queries: described, turned to an aspect, and projected.
#pragma once

#include "kernels/kernels.h"

namespace placeprint {

// For each value of a descriptor under an aspect, where it lies in the sampled one.
std::array<uint8_t, kSiftSize> reordering(const Aspect& aspect);

Query query_of(const int8_t* projected);

// Appends projected descriptors, [count][kDimensions], to the workspace's queries.
void add_queries(Workspace& work, const int8_t* projected, size_t count);

// Drops the queries. The descriptors are kept if the new aspect only reorders them.
void set_aspect(Workspace& work, const Aspect& aspect);

// Describes and projects further keypoints until there are `count` or no more. False if stopped.
bool describe_queries(const Kernels& kernels, Workspace& work, const Projection& projection,
                      int count, const Stop& stop);

}  // namespace placeprint
