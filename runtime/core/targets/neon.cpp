#include "targets/dispatch.h"

#ifdef PLACEPRINT_NEON
#include "simd/neon_products.h"

namespace placeprint::neon {
constexpr const char* kName = "neon";
#include "kernels/all.h"
}  // namespace placeprint::neon
#endif
