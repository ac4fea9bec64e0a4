// From a frame's queries to a verdict on one place.
#pragma once

#include "kernels.h"

namespace placeprint {

// Appends projected descriptors, [count][kDimensions], to the workspace's queries.
void add_queries(Workspace& work, const int8_t* projected, size_t count);

// Describes and projects further keypoints until there are `count`, or until stopped.
void describe_queries(const Kernels& kernels, Workspace& work, const Projection& projection,
                      int count, const Stop& stop);

// Finds the distance to the background of each of the first `keypoints` queries that has none yet.
bool find_rivals(const Kernels& kernels, Workspace& work, const Tree& background, int keypoints,
                 int margin, const Stop& stop);

// Matches up to `keypoints` of the queries that have a rival to one place, and verifies the
// matches.
bool verify(const Kernels& kernels, Workspace& work, const Library& library, int place,
            int keypoints, int margin, Verdict& verdict, const Stop& stop);

}  // namespace placeprint
