// Switched on by pragma, for the reason in avx2.cpp, and after avx2.h, whose functions are shared.
#include "targets/dispatch.h"

#ifdef PLACEPRINT_AVX512
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2")
#endif

#include "simd/avx2.h"

#if defined(__clang__)
#pragma clang attribute pop
#pragma clang attribute push(__attribute__((target("avx512vl,avx512bw,avx512vnni"))), \
                             apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,avx512vl,avx512bw,avx512vnni")
#endif

#include "simd/avx512_products.h"

namespace placeprint::avx2::vnni {
constexpr const char* kName = "avx512-vnni";
#include "kernels/all.h"
}  // namespace placeprint::avx2::vnni

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
