#include "targets/dispatch.h"

#if defined(PLACEPRINT_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(PLACEPRINT_NEON) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace placeprint {
namespace {

#ifdef PLACEPRINT_AVX2
bool has_avx2() {
#ifdef _MSC_VER
  int info[4];
  __cpuid(info, 1);
  const bool system_saves_registers = (info[2] & (1 << 27)) && (_xgetbv(0) & 6) == 6;
  __cpuidex(info, 7, 0);
  return system_saves_registers && (info[1] & (1 << 5));
#else
  return __builtin_cpu_supports("avx2");
#endif
}
#endif

}  // namespace

Span<const Kernels*> available_kernels() {
#if defined(PLACEPRINT_AVX2)
  static constexpr const Kernels* kForms[] = {&avx2::kKernels, &portable::kKernels};
  if (!has_avx2()) return {kForms + 1, 1};
#elif defined(PLACEPRINT_NEON_DOT)
  static constexpr const Kernels* kForms[] = {&neon::dot::kKernels, &neon::kKernels,
                                              &portable::kKernels};
#ifndef __ARM_FEATURE_DOTPROD
  constexpr unsigned long kDotProducts = 1 << 20;  // HWCAP_ASIMDDP, which old headers lack
  if ((getauxval(AT_HWCAP) & kDotProducts) == 0) return {kForms + 1, 2};
#endif
#elif defined(PLACEPRINT_NEON)
  static constexpr const Kernels* kForms[] = {&neon::kKernels, &portable::kKernels};
#ifdef PLACEPRINT_NEON_IF_PRESENT
  constexpr unsigned long kNeon = 1 << 12;  // HWCAP_NEON, which each C library names otherwise
  if ((getauxval(AT_HWCAP) & kNeon) == 0) return {kForms + 1, 1};
#endif
#elif defined(PLACEPRINT_WASM)
  static constexpr const Kernels* kForms[] = {&wasm::kKernels};
#else
  static constexpr const Kernels* kForms[] = {&portable::kKernels};
#endif
  return {kForms, std::size(kForms)};
}

}  // namespace placeprint
