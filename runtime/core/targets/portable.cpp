#include "simd/portable.h"

#include "targets/dispatch.h"

#ifndef PLACEPRINT_WASM
namespace placeprint::portable {
constexpr const char* kName = "portable";
#include "kernels/all.h"
}  // namespace placeprint::portable
#endif
