#include "targets/dispatch.h"

#ifdef PLACEPRINT_NEON
#ifdef PLACEPRINT_NEON_IF_PRESENT
#pragma GCC target("fpu=neon")  // by pragma, for the reason in avx2.cpp
#endif

#include "simd/neon_products.h"

namespace placeprint::neon {
constexpr const char* kName = "neon";
#include "kernels/all.h"
}  // namespace placeprint::neon
#endif
