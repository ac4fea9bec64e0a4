#include "targets/dispatch.h"

#ifdef PLACEPRINT_WASM
#include "simd/wasm.h"

namespace placeprint::wasm {
constexpr const char* kName = "wasm";
#include "kernels/all.h"
}  // namespace placeprint::wasm
#endif
