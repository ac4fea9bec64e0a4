// Included once inside each target's namespace, after its SIMD layer. Each file builds on those
// above it, and none includes anything itself.

// clang-format off
namespace {
#include "kernels/lanes.h"
#include "kernels/shrink.h"
#include "kernels/tone.h"
#include "kernels/pyramid.h"
#include "kernels/priority.h"
#include "kernels/extrema.h"
#include "kernels/patch.h"
#include "kernels/resample.h"
#include "kernels/orientation.h"
#include "kernels/descriptor.h"
#include "kernels/projection.h"
#include "kernels/leaf.h"
#include "kernels/references.h"
#include "kernels/signature.h"
#include "kernels/kdtree.h"
#include "kernels/geometry.h"
#include "kernels/blob.h"
#include "kernels/flow.h"
#include "kernels/edges.h"
#include "kernels/network.h"
#include "kernels/mutual.h"
}  // namespace
// clang-format on

const Kernels kKernels = {kName,          shrink,     resample,    detect,          describe,
                          describe_patch, project,    distances,   measure,         compare,
                          sift_index,     search,     fit,         average_squares, blob_at,
                          follow_patch,   pool_edges, run_network, mutual_nearest};
