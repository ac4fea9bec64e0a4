#include "simd/portable.h"

#include "targets/dispatch.h"

namespace placeprint::portable {
constexpr const char* kName = "portable";
#include "kernels/all.h"
}  // namespace placeprint::portable
