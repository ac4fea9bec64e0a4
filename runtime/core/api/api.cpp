// placeprint.h: checks each argument, and hands on to the engine.
#include "api/api.h"

#include <cmath>

using namespace placeprint;

namespace {

template <size_t kCount>
const char* name_among(const char* const (&names)[kCount], int32_t index) {
  return index >= 0 && static_cast<size_t>(index) < kCount ? names[index] : nullptr;
}

bool has_place(const pp_model* model, int32_t place) {
  return place >= 0 && place < pp_place_count(model);
}

pp_options defaults_of(const Model& model, size_t size) {
  pp_options own{};
  own.size = size;
  own.budget_ms = model.settings.budget_ms, own.min_confidence = model.settings.min_confidence;
  return own;
}

Fault check_confidence(double least) {
  return least >= 0 && least <= 1 ? Fault{}
                                  : bad_argument("the least confidence must be from 0 to 1");
}

Fault check_watch(const pp_session* session, double seconds, const pp_sighting** sighting) {
  if (sighting != nullptr) *sighting = nullptr;
  if (session == nullptr || sighting == nullptr)
    return bad_argument("the session or the sighting is NULL");
  return std::isfinite(seconds) ? Fault{} : bad_argument("the seconds must be a number");
}

}  // namespace

Fault placeprint::read_options(const Model& model, const pp_options* given, Request& request) {
  pp_options own = defaults_of(model, sizeof own);
  if (!read_sized(given, offsetof(pp_options, only), own))
    return bad_argument("the options' size field is not set");
  if (!(own.budget_ms >= 0)) return bad_argument("the budget must be 0 or more milliseconds");
  if (Fault fault = check_confidence(own.min_confidence)) return fault;
  request.budget_ms = own.budget_ms, request.min_confidence = own.min_confidence;
  request.precise = own.precise != 0;
  request.camera = {own.focal_x, own.focal_y, own.centre_x, own.centre_y};
  if (!request.camera.valid())
    return bad_argument("the camera's focal length or centre is no number of pixels");
  request.scope = {own.only, own.only != nullptr ? own.only_count : 0, own.vicinity,
                   own.no_rivals != 0};
  if (const char* cause = check(request.scope, model)) return bad_argument(cause);
  return {};
}

Fault placeprint::read_frame(const pp_frame* given, Request& request) {
  pp_frame own{};
  if (given == nullptr || !read_sized(given, offsetof(pp_frame, row_stride), own))
    return bad_argument("the frame is NULL, or its size field is not set");
  if (own.pixels == nullptr) return bad_argument("the frame has no pixels");
  Frame& frame = request.frame = {own.pixels,     own.width,        own.height,        own.channels,
                                  own.row_stride, own.pixel_stride, own.channel_stride};
  if (const char* cause = check(frame, {1, 1, 1})) return bad_argument(cause);
  if (own.row_stride == 0 && own.pixel_stride == 0 && own.channel_stride == 0)
    frame.row_stride = ptrdiff_t{own.width} * own.channels, frame.pixel_stride = own.channels,
    frame.channel_stride = 1;
  if (own.full_width < 0 || own.full_height < 0) return bad_argument("the full size is negative");
  request.full_width = own.full_width > 0 ? own.full_width : own.width;
  request.full_height = own.full_height > 0 ? own.full_height : own.height;
  if (own.rotation % 90 != 0) return bad_argument("the rotation must be a multiple of 90 degrees");
  for (int turns = (own.rotation % 360 + 360) % 360 / 90; turns > 0; --turns) {
    frame = frame.turned_clockwise();
    std::swap(request.full_width, request.full_height);
  }
  return {};
}

pp_status pp_model_open(const void* bytes, size_t size, pp_model** model, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (model == nullptr) return bad_argument("there is nowhere to put the model");
    *model = nullptr;
    if (bytes == nullptr && size > 0) return bad_argument("the bytes are NULL");
    if (reinterpret_cast<uintptr_t>(bytes) % 8 != 0)
      return bad_argument("the bytes must start on a multiple of 8");
    auto opened = std::make_unique<pp_model>();
    Fault fault = opened->open({static_cast<const uint8_t*>(bytes), size});
    if (fault.status == PP_DAMAGED) fault.cause = "is damaged (" + fault.cause + ")";
    if (!fault) *model = opened.release();
    return fault;
  });
}

void pp_model_close(pp_model* model) { delete model; }

int32_t pp_place_count(const pp_model* model) { return model != nullptr ? model->places() : 0; }

const char* pp_place_name(const pp_model* model, int32_t place) {
  return has_place(model, place) ? model->names[place].c_str() : nullptr;
}

const char* pp_place_info(const pp_model* model, int32_t place) {
  return has_place(model, place) ? model->info[place].c_str() : nullptr;
}

int32_t pp_model_useful_side(const pp_model* model) {
  if (model == nullptr) return 0;
  double zoom = 1;
  for (const Rung& rung : model->settings.rungs) zoom = std::max(zoom, rung.zoom);
  return static_cast<int32_t>(zoom * model->settings.side);
}

const void* pp_model_trees(const pp_model* model, size_t* size) {
  const bool held = model != nullptr && !model->forest.onnx().empty();
  if (size != nullptr) *size = held ? model->forest.onnx().size() : 0;
  return held ? model->forest.onnx().data() : nullptr;
}

pp_status pp_session_open(const pp_model* model, const pp_hooks* hooks, pp_session** session,
                          pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (session != nullptr) *session = nullptr;
    if (model == nullptr || session == nullptr)
      return bad_argument("the model or the session is NULL");
    pp_hooks own{};
    if (!read_sized(hooks, offsetof(pp_hooks, vote), own))
      return bad_argument("the hooks' size field is not set");
    *session = new pp_session(*model, own, *available_kernels()[0]);
    return {};
  });
}

void pp_session_close(pp_session* session) { delete session; }

void pp_default_options(const pp_model* model, pp_options* options) {
  if (model == nullptr || options == nullptr) return;
  const pp_options own = defaults_of(*model, options->size);
  std::memcpy(options, &own, std::min(options->size, sizeof own));
}

const char* pp_reason_name(int32_t reason) {
  return name_among({"matched", "unknown", "ambiguous", "too_few_keypoints", "out_of_time"},
                    reason);
}
const char* pp_cut_name(int32_t cut) {
  return name_among({"resolution", "keypoints", "places"}, cut);
}
const char* pp_stage_name(int32_t stage) {
  return name_among({"shrink", "detect", "describe", "shortlist", "verify", "decide", "total"},
                    stage);
}

pp_status pp_recognize(pp_session* session, const pp_frame* frame, const pp_options* options,
                       const pp_result** result, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (result != nullptr) *result = nullptr;
    if (session == nullptr || result == nullptr)
      return bad_argument("the session or the result is NULL");
    Request request{};
    if (Fault fault = read_frame(frame, request)) return fault;
    if (Fault fault = read_options(session->model(), options, request)) return fault;
    const pp_result& found = session->recognize(request);
    if (session->vote_failed()) return {PP_VOTE_FAILED, "the trees' vote failed"};
    *result = &found;
    return {};
  });
}

pp_status pp_watch_start(pp_session* session, double hold_seconds, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (session == nullptr) return bad_argument("the session is NULL");
    if (!(hold_seconds >= 0)) return bad_argument("the hold must be 0 or more seconds");
    session->watch.start(hold_seconds);
    return {};
  });
}

pp_status pp_watch(pp_session* session, const pp_frame* frame, double seconds,
                   const pp_options* options, const pp_sighting** sighting, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (Fault fault = check_watch(session, seconds, sighting)) return fault;
    Request request{};
    if (Fault fault = read_frame(frame, request)) return fault;
    if (Fault fault = read_options(session->model(), options, request)) return fault;
    const pp_sighting& seen = session->watch.see(request, seconds);
    if (!seen.tracked && session->vote_failed()) return {PP_VOTE_FAILED, "the trees' vote failed"};
    *sighting = &seen;
    return {};
  });
}

pp_status pp_watch_min_confidence(pp_session* session, double min_confidence, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (session == nullptr) return bad_argument("the session is NULL");
    if (Fault fault = check_confidence(min_confidence)) return fault;
    session->watch.least_of_results = min_confidence;
    return {};
  });
}

pp_status pp_watch_result(pp_session* session, const pp_result* result, double seconds,
                          const pp_sighting** sighting, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (Fault fault = check_watch(session, seconds, sighting)) return fault;
    if (result == nullptr || (result->candidates == nullptr && result->candidate_count > 0))
      return bad_argument("the result or its candidates are NULL");
    const auto known = [&](int place) { return place >= 0 && place < session->model().places(); };
    bool valid = result->place == -1 || known(result->place);
    for (int i = 0; i < result->candidate_count; ++i) valid &= known(result->candidates[i].place);
    if (!valid) return bad_argument("the result has a place that there is not");
    *sighting = &session->watch.take(*result, seconds);
    return {};
  });
}
