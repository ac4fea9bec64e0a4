#include "targets/dispatch.h"

#if defined(PLACEPRINT_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(PLACEPRINT_AVX2)
#include <cpuid.h>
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
  // Not __builtin_cpu_supports, which always says no when Zig builds it.
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return false;
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  const bool system_saves_registers = (a & 6) == 6;
  return system_saves_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
#endif
}
#endif

#ifdef PLACEPRINT_AVX512
// Of a processor that has AVX2.
bool has_vnni() {
  constexpr unsigned kWideRegisters = 0xe0, kParts = bit_AVX512F | bit_AVX512BW | bit_AVX512VL;
  unsigned a, b, c, d;
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  return (a & kWideRegisters) == kWideRegisters && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
         (b & kParts) == kParts && (c & bit_AVX512VNNI);
}
#endif

}  // namespace

Span<const Kernels*> available_kernels() {
#if defined(PLACEPRINT_AVX512)
  static constexpr const Kernels* kForms[] = {&avx2::vnni::kKernels, &avx2::kKernels,
                                              &portable::kKernels};
  // Asked once, since that is slow in a virtual machine.
  static const size_t unusable = !has_avx2() ? 2 : !has_vnni();
  if (unusable > 0) return {kForms + unusable, std::size(kForms) - unusable};
#elif defined(PLACEPRINT_AVX2)
  static constexpr const Kernels* kForms[] = {&avx2::kKernels, &portable::kKernels};
  static const bool usable = has_avx2();
  if (!usable) return {kForms + 1, 1};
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
