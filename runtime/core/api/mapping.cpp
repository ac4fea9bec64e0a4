// placeprint.h's calls for maps: each checks its arguments, and hands on.
#include "api/mapping.h"

#include "taught/file.h"

using namespace placeprint;

namespace {

Fault read_request(const pp_map* map, const pp_frame* frame, const pp_options* options,
                   const pp_map_sighting** sighting, Request& request) {
  if (sighting != nullptr) *sighting = nullptr;
  if (map == nullptr || sighting == nullptr) return bad_argument("the map or the sighting is NULL");
  if (Fault fault = read_frame(frame, request)) return fault;
  if (Fault fault = read_options(map->stock(), options, request)) return fault;
  request.camera = {}, request.precise = false;
  return {};
}

const Naming* naming_of(const pp_map* map, int32_t keyframe) {
  return map != nullptr ? map->keyframes().name_at(map->keyframes().place_of(keyframe)) : nullptr;
}

}  // namespace

pp_status pp_map_open(const pp_model* stock, const pp_hooks* hooks, pp_map** map, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (map != nullptr) *map = nullptr;
    if (stock == nullptr || map == nullptr) return bad_argument("the model or the map is NULL");
    const Settings& settings = stock->settings;
    if (stock->places() > 0 || !stock->upright() || stock->references.words == 0 ||
        settings.tree_weight > 0 || settings.side > kTaughtSide)
      return bad_argument("the model is not the stock vocabulary");
    pp_hooks own{};
    if (!read_sized(hooks, offsetof(pp_hooks, vote), own))
      return bad_argument("the hooks' size field is not set");
    *map = new pp_map(*stock, own, *available_kernels()[0]);
    return {};
  });
}

void pp_map_close(pp_map* map) { delete map; }

pp_status pp_map_limit(pp_map* map, int32_t keyframes, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (map == nullptr) return bad_argument("the map is NULL");
    if (keyframes < 1 || keyframes > PP_MAX_KEYFRAMES)
      return bad_argument("the limit must be from 1 to 25,000 keyframes");
    map->limit = keyframes;
    return {};
  });
}

pp_status pp_map_see(pp_map* map, const pp_frame* frame, double seconds, int32_t add,
                     const pp_options* options, const pp_map_sighting** sighting, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    Request request{};
    if (Fault fault = read_request(map, frame, options, sighting, request)) return fault;
    if (!std::isfinite(seconds)) return bad_argument("the seconds must be a number");
    *sighting = &map->see(request, seconds, add != 0);
    return {};
  });
}

pp_status pp_map_query(pp_map* map, const pp_frame* frame, int32_t before,
                       const pp_options* options, const pp_map_sighting** sighting,
                       pp_error* error) {
  return guarded(error, [&]() -> Fault {
    Request request{};
    if (Fault fault = read_request(map, frame, options, sighting, request)) return fault;
    *sighting = &map->query(request, before);
    return {};
  });
}

pp_status pp_map_add(pp_map* map, const pp_frame* frame, int32_t* keyframe, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (map == nullptr || keyframe == nullptr)
      return bad_argument("the map or the keyframe is NULL");
    Request request{};
    if (Fault fault = read_frame(frame, request)) return fault;
    *keyframe = map->add(request);
    return {};
  });
}

int32_t pp_map_keyframes(const pp_map* map, int32_t* numbers, int32_t room) {
  if (map == nullptr) return 0;
  const auto& places = map->keyframes().places();
  for (auto at = places.begin(); numbers != nullptr && room-- > 0 && at != places.end(); ++at)
    *numbers++ = at->first;
  return static_cast<int32_t>(places.size());
}

pp_status pp_map_set_name(pp_map* map, int32_t keyframe, const char* name, const char* info,
                          pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (map == nullptr) return bad_argument("the map is NULL");
    if (map->keyframes().place_of(keyframe) < 0)
      return bad_argument("the map has no keyframe of that number");
    Naming naming{keyframe};
    if (name == nullptr && info != nullptr) return bad_argument("info needs a name");
    if (name != nullptr) {
      naming.name = name, naming.info = info != nullptr ? info : "{}";
      for (const char* cause : {check_name(naming.name), check_info(naming.info)})
        if (cause != nullptr) return bad_argument(cause);
    }
    map->journal.change(naming.record());
    return {};
  });
}

const char* pp_map_name(const pp_map* map, int32_t keyframe) {
  const Naming* naming = naming_of(map, keyframe);
  return naming != nullptr ? naming->name.c_str() : nullptr;
}

const char* pp_map_info(const pp_map* map, int32_t keyframe) {
  const Naming* naming = naming_of(map, keyframe);
  return naming != nullptr ? naming->info.c_str() : nullptr;
}

pp_status pp_map_load(pp_map* map, size_t offset, const void* bytes, size_t size, size_t* next,
                      pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (map == nullptr || next == nullptr || (bytes == nullptr && size > 0))
      return bad_argument("the map, the bytes or the next offset is NULL");
    return map->load(offset, {static_cast<const uint8_t*>(bytes), size}, *next);
  });
}

pp_status pp_map_unsaved(pp_map* map, const pp_change** change, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (map == nullptr || change == nullptr) return bad_argument("the map or the change is NULL");
    return map->journal.unsaved(*change);
  });
}

void pp_map_saved(pp_map* map) {
  if (map != nullptr) map->journal.saved();
}
