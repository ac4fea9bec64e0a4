// What JavaScript needs besides the functions of placeprint.h, which the module exports as they
// are: memory, a clock, and where each struct keeps its fields. runtime/web/src/core.ts reads it.
#include <__verbose_abort>
#include <cstdlib>
#include <iterator>
#include <type_traits>

#include "placeprint.h"

extern "C" __attribute__((import_module("env"), import_name("now"))) double now();

// libc++ lets a program replace this. Its own prints to no one here, and links all of printf.
void std::__libcpp_verbose_abort(const char*, ...) noexcept { __builtin_trap(); }

namespace {

struct Field {
  const char* owner;
  size_t owner_size;
  const char* name;
  size_t offset;
  const char* type;  // as a DataView names it
};

template <typename T>
constexpr const char* type_name() {
  static_assert(std::is_same_v<T, double> || (std::is_scalar_v<T> && sizeof(T) == 4));
  if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? "Float64" : "Float32";
  return std::is_signed_v<T> ? "Int32" : "Uint32";
}

#define FIELD(owner, name) \
  {#owner, sizeof(owner), #name, offsetof(owner, name), type_name<decltype(owner::name)>()}

// A number inside a field, such as an array's first.
#define PART(owner, name, path)                         \
  {#owner, sizeof(owner), #name, offsetof(owner, path), \
   type_name<std::remove_reference_t<decltype(owner{}.path)>>()}

constexpr Field kFields[] = {
    FIELD(pp_hooks, size),
    FIELD(pp_hooks, clock),

    FIELD(pp_frame, size),
    FIELD(pp_frame, pixels),
    FIELD(pp_frame, width),
    FIELD(pp_frame, height),
    FIELD(pp_frame, channels),
    FIELD(pp_frame, row_stride),
    FIELD(pp_frame, pixel_stride),
    FIELD(pp_frame, channel_stride),
    FIELD(pp_frame, full_width),
    FIELD(pp_frame, full_height),
    FIELD(pp_frame, rotation),

    FIELD(pp_options, size),
    FIELD(pp_options, budget_ms),
    FIELD(pp_options, min_confidence),
    FIELD(pp_options, focal_x),
    FIELD(pp_options, focal_y),
    FIELD(pp_options, centre_x),
    FIELD(pp_options, centre_y),
    FIELD(pp_options, precise),
    FIELD(pp_options, only),
    FIELD(pp_options, only_count),
    FIELD(pp_options, vicinity),

    FIELD(pp_lesson, size),
    FIELD(pp_lesson, name),
    FIELD(pp_lesson, info),
    FIELD(pp_lesson, photos),
    FIELD(pp_lesson, photo_count),
    FIELD(pp_lesson, photo_names),

    FIELD(pp_learned, place),
    FIELD(pp_learned, quality),
    FIELD(pp_learned, plain),
    FIELD(pp_learned, alike),
    FIELD(pp_learned, alike_count),
    FIELD(pp_learned, twins),
    FIELD(pp_learned, twin_count),
    FIELD(pp_learned, bytes),
    FIELD(pp_learned, byte_count),
    FIELD(pp_learned, offset),
    FIELD(pp_learned, header),

    FIELD(pp_point, x),
    FIELD(pp_point, y),

    FIELD(pp_candidate, place),
    FIELD(pp_candidate, score),

    FIELD(pp_result, place),
    FIELD(pp_result, reason),
    FIELD(pp_result, confidence),
    FIELD(pp_result, cut),
    FIELD(pp_result, keypoints),
    FIELD(pp_result, mirrored),
    FIELD(pp_result, candidates),
    FIELD(pp_result, candidate_count),
    FIELD(pp_result, shortlist),
    FIELD(pp_result, shortlist_count),
    FIELD(pp_result, inliers),
    FIELD(pp_result, inlier_count),
    FIELD(pp_result, outline),
    FIELD(pp_result, timings_ms),
    FIELD(pp_result, matches),
    FIELD(pp_result, match_count),

    FIELD(pp_match, place),
    FIELD(pp_match, confidence),
    FIELD(pp_match, photo),
    FIELD(pp_match, homography),
    FIELD(pp_match, spots),
    FIELD(pp_match, spot_count),
    FIELD(pp_match, pose),
    PART(pp_match, outline, outline[0].x),

    FIELD(pp_spot, index),
    PART(pp_spot, x, at.x),
    PART(pp_spot, y, at.y),

    PART(pp_pose, rotation, rotation[0]),
    PART(pp_pose, translation, translation[0]),
    FIELD(pp_pose, distance),

    FIELD(pp_sighting, place),
    FIELD(pp_sighting, confidence),
    FIELD(pp_sighting, tracked),
    FIELD(pp_sighting, result),

#ifdef PP_WITH_MAPS
    FIELD(pp_loop, keyframe),
    FIELD(pp_loop, confidence),
    FIELD(pp_loop, points),
    FIELD(pp_loop, keyframe_points),
    FIELD(pp_loop, point_count),

    FIELD(pp_map_sighting, keyframe),
    FIELD(pp_map_sighting, loop),
    FIELD(pp_map_sighting, named),

    FIELD(pp_piece, bytes),
    FIELD(pp_piece, size),

    FIELD(pp_change, offset),
    FIELD(pp_change, pieces),
    FIELD(pp_change, piece_count),
    FIELD(pp_change, header),
#endif
};

}  // namespace

extern "C" {

PP_API const Field* wasm_field(size_t index) {
  return index < std::size(kFields) ? &kFields[index] : nullptr;
}
PP_API void* wasm_allocate(size_t size) { return std::malloc(size); }
PP_API void wasm_free(void* memory) { std::free(memory); }
PP_API size_t wasm_error_size() { return sizeof(pp_error); }
PP_API decltype(pp_hooks::clock) wasm_clock() {
  return [](void*) { return now(); };
}
}
