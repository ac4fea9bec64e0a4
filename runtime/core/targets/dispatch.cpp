#include "targets/dispatch.h"

#if defined(PLACEPRINT_AVX2) && defined(_MSC_VER)
#include <intrin.h>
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

const std::vector<const Kernels*>& available_kernels() {
  static const std::vector<const Kernels*> forms = [] {
    std::vector<const Kernels*> found;
#ifdef PLACEPRINT_AVX2
    if (has_avx2()) found.push_back(&avx2::kKernels);
#endif
#ifdef PLACEPRINT_NEON
    found.push_back(&neon::kKernels);
#endif
    found.push_back(&portable::kKernels);
    return found;
  }();
  return forms;
}

}  // namespace placeprint
