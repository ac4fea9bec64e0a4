// memory MODEL PGM...: prints the most bytes that one session ever held, on all of those frames.
// Each is recognized at every rotation, with precise outlines, and is then watched and tracked.
#include <algorithm>
#include <cmath>
#include <new>

#include "drive.h"

namespace {

size_t held = 0, most = 0;
constexpr size_t kHeader = 64;  // before each block, for its size: the engine's widest alignment

void* take(size_t size) {
  auto* block = static_cast<size_t*>(std::aligned_alloc(kHeader, (size / kHeader + 2) * kHeader));
  REQUIRE(block != nullptr);
  most = std::max(most, held += * block = size);
  return block + kHeader / sizeof *block;
}

void give_back(void* data) {
  if (data == nullptr) return;
  auto* block = reinterpret_cast<size_t*>(reinterpret_cast<uintptr_t>(data) - kHeader);
  held -= *block;
  std::free(block);
}

}  // namespace

// The standard library's other forms call these.
void* operator new(size_t size) { return take(size); }
void* operator new(size_t size, std::align_val_t) { return take(size); }
void operator delete(void* data) noexcept { give_back(data); }
void operator delete(void* data, size_t) noexcept { give_back(data); }
void operator delete(void* data, std::align_val_t) noexcept { give_back(data); }

int main(int count, char** arguments) {
  REQUIRE(count > 2);
  const Bytes bytes = read_file(arguments[1]);
  const Pictures pictures = read_pictures(arguments + 2);
  pp_model* model;
  REQUIRE(pp_model_open(bytes.data(), bytes.size(), &model, nullptr) == PP_OK);
  pp_options options = default_options(model);
  options.budget_ms = INFINITY, options.precise = 1;

  const size_t before = most = held;
  const pp_hooks hooks{sizeof hooks, nullptr, [](void*) { return 0.0; }, nullptr};
  pp_session* session;
  REQUIRE(pp_session_open(model, &hooks, &session, nullptr) == PP_OK);
  double seconds = 0;
  for (const Picture& picture : pictures) {
    pp_frame frame = picture.frame();
    const pp_result* result;
    const pp_sighting* sighting;
    for (frame.rotation = 0; frame.rotation < 360; frame.rotation += 90)
      REQUIRE(pp_recognize(session, &frame, &options, &result, nullptr) == PP_OK);
    for (int i = 0; i < 4; ++i)
      REQUIRE(pp_watch(session, &frame, seconds += 0.1, &options, &sighting, nullptr) == PP_OK);
  }
  pp_session_close(session);
  REQUIRE(held == before);
  std::printf("%zu\n", most - before);
  pp_model_close(model);
}
