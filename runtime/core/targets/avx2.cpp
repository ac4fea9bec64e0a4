// AVX2 is switched on by pragma, not by a compiler flag: a flag would also reach the standard
// library's templates, and the linker may hand those to code that runs without AVX2.
#include "targets/dispatch.h"

#ifdef PLACEPRINT_AVX2
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2")
#endif

#include "simd/avx2.h"

namespace placeprint::avx2 {
constexpr const char* kName = "avx2";
#include "kernels/all.h"
}  // namespace placeprint::avx2

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
