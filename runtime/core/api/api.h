// What lies behind the handles of placeprint.h, and what its calls share. Only the trainer's
// binding looks inside.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>

#include "follow/watch.h"
#include "session/session.h"

namespace placeprint {

// Only allocation throws in the engine. The message is written without any.
template <typename Call>
pp_status guarded(pp_error* error, Call call) {
  const auto tell = [&](pp_status status, std::string_view cause) {
    if (error != nullptr)
      error->message[cause.copy(error->message, sizeof error->message - 1)] = '\0';
    return status;
  };
#ifdef __cpp_exceptions
  try {
#endif
    const Fault fault = call();
    return tell(fault.status, fault.cause);
#ifdef __cpp_exceptions
  } catch (...) {
    return tell(PP_NO_MEMORY, "there is not enough memory");
  }
#endif
}

// The caller's struct, over defaults for the fields that its version lacks.
template <typename Struct>
bool read_sized(const Struct* given, size_t least, Struct& own) {
  if (given == nullptr) return true;
  if (given->size < least) return false;
  std::memcpy(&own, given, std::min(given->size, sizeof own));
  return true;
}

Fault read_frame(const pp_frame* given, Request& request);
Fault read_options(const Model& model, const pp_options* given, Request& request);

struct Teaching;

}  // namespace placeprint

struct pp_model : placeprint::Model {
  std::shared_ptr<placeprint::Teaching> teaching;  // or null, as `pp_model_open` leaves it
};

struct pp_session : placeprint::Session {
  using Session::Session;
  placeprint::Watch watch{*this};
};
