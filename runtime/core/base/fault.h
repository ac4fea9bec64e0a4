// What went wrong, as a value: WebAssembly has no exceptions.
#pragma once

#include <string>
#include <utility>

#include "placeprint.h"

namespace placeprint {

struct Fault {
  pp_status status = PP_OK;
  std::string cause;

  explicit operator bool() const { return status != PP_OK; }
};

inline Fault damaged(std::string cause) { return {PP_DAMAGED, std::move(cause)}; }
inline Fault bad_argument(std::string cause) { return {PP_BAD_ARGUMENT, std::move(cause)}; }

}  // namespace placeprint
