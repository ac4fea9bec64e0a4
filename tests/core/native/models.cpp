// Models that may be damaged in any way: each must be refused with a cause, or be safe to use.
#include <cstring>

#include "drive.h"

// Each comes after its length in four bytes, and gets a line: its status, and the cause.
void try_models(const Pictures& pictures) {
  for (uint32_t size, count = 0; std::fread(&size, sizeof size, 1, stdin) == 1; ++count) {
    void* bytes = std::malloc(size);
    REQUIRE(std::fread(bytes, 1, size, stdin) == size);
    pp_model* model;
    pp_error error;
    const pp_status status = pp_model_open(bytes, size, &model, &error);
    REQUIRE((status == PP_OK) == (model != nullptr) && (status == PP_OK) == !error.message[0]);
    if (status == PP_OK) {
      for (int place = 0; place < pp_place_count(model); ++place)
        REQUIRE(std::strlen(pp_place_name(model, place)) < size &&
                pp_place_info(model, place)[0] == '{');
      REQUIRE(pp_model_useful_side(model) > 0);
      // Now and then with a clock, under which opening a session runs a frame of its own.
      const pp_hooks hooks{sizeof hooks, nullptr, [](void*) { return 0.0; }, nullptr};
      pp_session* session;
      REQUIRE(pp_session_open(model, count % 8 ? nullptr : &hooks, &session, nullptr) == PP_OK);
      answer(model, session, pictures[count % pictures.size()].frame());
      pp_session_close(session);
    }
    pp_model_close(model);
    std::free(bytes);
    std::printf("%d %.*s\n", status, static_cast<int>(std::strcspn(error.message, "\r\n")),
                error.message);
    std::fflush(stdout);
  }
}
