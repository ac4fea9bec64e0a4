// Which forms of the kernels this build holds, and the headers that they share. Those are read
// here, before any target is switched on, so that no shared inline function needs AVX2.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>

#include "base/tables.h"
#include "data/signatures.h"
#include "kernels/kernels.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define PLACEPRINT_AVX2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PLACEPRINT_NEON
// Clang declares the dot products for any processor only from version 16 on.
#if defined(__ARM_FEATURE_DOTPROD) || \
    (defined(__linux__) && (!defined(__clang__) || __clang_major__ >= 16))
#define PLACEPRINT_NEON_DOT
#endif
#elif defined(__ARMEL__) && defined(__ARM_NEON)
#define PLACEPRINT_NEON
// 32-bit systems are built for processors without NEON too. Only GCC can add it by pragma.
#elif defined(__ARMEL__) && defined(__ARM_FP) && defined(__linux__) && !defined(__clang__)
#define PLACEPRINT_NEON
#define PLACEPRINT_NEON_IF_PRESENT
#elif defined(__wasm_simd128__)
#define PLACEPRINT_WASM
#endif

#if defined(PLACEPRINT_AVX2) && !defined(_MSC_VER)
#define PLACEPRINT_AVX512
#endif

namespace placeprint {
namespace avx2 {
extern const Kernels kKernels;
namespace vnni {
extern const Kernels kKernels;
}
}  // namespace avx2
namespace neon {
extern const Kernels kKernels;
namespace dot {
extern const Kernels kKernels;
}
}  // namespace neon
namespace wasm {
extern const Kernels kKernels;
}
namespace portable {
extern const Kernels kKernels;
}
}  // namespace placeprint
