// Switched on by pragma, for the reason in avx2.cpp, and after neon.h, whose functions are shared.
#include "targets/dispatch.h"

#ifdef PLACEPRINT_NEON_DOT
#include "simd/neon.h"

#ifndef __ARM_FEATURE_DOTPROD
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("dotprod"))), apply_to = function)
#define PLACEPRINT_PUSHED
#else
#pragma GCC target("arch=armv8.2-a+dotprod")
#endif
#endif

#include "simd/neon_dot_products.h"

namespace placeprint::neon::dot {
constexpr const char* kName = "neon-dot";
#include "kernels/all.h"
}  // namespace placeprint::neon::dot

#ifdef PLACEPRINT_PUSHED
#pragma clang attribute pop
#endif
#endif
