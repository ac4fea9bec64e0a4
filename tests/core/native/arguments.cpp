// Wrong calls are refused with their cause, odd ones are harmless, and the session outlives both.
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>

#include "drive.h"

namespace {

pp_error error;

bool refused(pp_status status, const char* word) {
  return status == PP_BAD_ARGUMENT && std::strstr(error.message, word) != nullptr;
}

void null_handles(const Bytes& bytes, const pp_model* model) {
  pp_model* other;
  pp_session* session;
  REQUIRE(refused(pp_model_open(bytes.data(), bytes.size(), nullptr, &error), "nowhere"));
  REQUIRE(refused(pp_model_open(nullptr, 9, &other, &error), "NULL"));
  REQUIRE(refused(pp_model_open(bytes.data() + 1, 99, &other, &error), "multiple of 8"));
  REQUIRE(pp_model_open(nullptr, 0, &other, nullptr) == PP_NOT_A_MODEL && other == nullptr);
  REQUIRE(refused(pp_session_open(nullptr, nullptr, &session, &error), "NULL") && !session);
  REQUIRE(refused(pp_session_open(model, nullptr, nullptr, &error), "NULL"));
  const pp_hooks unsized{};
  REQUIRE(refused(pp_session_open(model, &unsized, &session, &error), "size"));
  pp_model_close(nullptr), pp_session_close(nullptr), pp_default_options(model, nullptr);
  REQUIRE(!pp_place_count(nullptr) && !pp_place_name(nullptr, 0) && !pp_place_info(nullptr, 0));
  REQUIRE(!pp_model_useful_side(nullptr) && !pp_model_trees(nullptr, nullptr));
  for (const int32_t index : {INT_MIN, -1, pp_place_count(model)})
    REQUIRE(!pp_place_name(model, index) && !pp_place_info(model, index));
  REQUIRE(!pp_reason_name(-1) && !pp_cut_name(PP_CUTS) && !pp_stage_name(PP_STAGES));
}

void wrong_frames(const pp_model* model, pp_session* session, const pp_frame& good) {
  const pp_result* result;
  const auto refuses = [&](const char* word, auto change) {
    pp_frame frame = good;
    pp_options options = default_options(model);
    change(frame, options);
    return refused(pp_recognize(session, &frame, &options, &result, &error), word) && !result;
  };
  REQUIRE(refused(pp_recognize(nullptr, &good, nullptr, &result, &error), "NULL"));
  REQUIRE(refused(pp_recognize(session, nullptr, nullptr, &result, &error), "NULL"));
  REQUIRE(refused(pp_recognize(session, &good, nullptr, nullptr, &error), "NULL"));
  REQUIRE(refuses("size", [](auto& f, auto&) { f.size = 0; }));
  REQUIRE(refuses("size", [](auto&, auto& o) { o.size = 0; }));
  REQUIRE(refuses("pixels", [](auto& f, auto&) { f.pixels = nullptr; }));
  REQUIRE(refuses("negative", [](auto& f, auto&) { f.full_height = -1; }));
  for (const int32_t n : {INT_MIN, -1, 1, 45, INT_MAX})
    REQUIRE(refuses("rotation", [&](auto& f, auto&) { f.rotation = n; }));
  for (const int32_t n : {INT_MIN, -1, 0, 65537, INT_MAX}) {
    REQUIRE(refuses("side", [&](auto& f, auto&) { f.width = n; }));
    REQUIRE(refuses("side", [&](auto& f, auto&) { f.height = n; }));
    REQUIRE(refuses("channels", [&](auto& f, auto&) { f.channels = n; }));
  }
  for (const double n : {-1.0, -HUGE_VAL, std::nan("")}) {
    REQUIRE(refuses("budget", [&](auto&, auto& o) { o.budget_ms = n; }));
    REQUIRE(refuses("confidence", [&](auto&, auto& o) { o.min_confidence = n; }));
  }
  for (const int32_t n : {-1, pp_place_count(model)})
    REQUIRE(refuses("only", [&](auto&, auto& o) { o.only = &n, o.only_count = 1; }));
}

// The same picture, however it is laid out and whichever version of the header the caller has.
void layouts(const pp_model* model, pp_session* session, const Picture& picture) {
  const std::string right = answer(model, session, picture.frame());
  const Bytes backwards(picture.pixels.rbegin(), picture.pixels.rend());
  pp_frame frame = picture.frame();
  frame.pixels = &backwards.back(), frame.row_stride = -frame.width, frame.pixel_stride = -1;
  REQUIRE(answer(model, session, frame) == right);

  for (const size_t size :
       {offsetof(pp_frame, row_stride), offsetof(pp_frame, rotation), sizeof frame + 16}) {
    frame = picture.frame(), frame.size = size;
    Bytes own(size);
    std::memcpy(own.data(), &frame, std::min(size, sizeof frame));
    const pp_result* result;
    REQUIRE(pp_recognize(session, reinterpret_cast<pp_frame*>(own.data()), nullptr, &result,
                         nullptr) == PP_OK);
    REQUIRE(described(model, *result) == right);
  }
}

// What a sensor that lies a further quarter turn round would store.
Picture turned_anticlockwise(const Picture& picture) {
  Picture turned{{}, picture.height, picture.width};
  for (int x = picture.width - 1; x >= 0; --x)
    for (int y = 0; y < picture.height; ++y)
      turned.pixels.push_back(picture.pixels[y * picture.width + x]);
  turned.pixels.shrink_to_fit();
  return turned;
}

// With its rotation, a stored picture shows the place where the upright one does.
void rotations(const pp_model* model, pp_session* session, const Picture& upright) {
  const auto look = [&](const Picture& picture, int rotation, int zoom) {
    pp_frame frame = picture.frame();
    frame.rotation = rotation;
    frame.full_width = zoom * frame.width, frame.full_height = zoom * frame.height;
    const pp_result* result;
    REQUIRE(pp_recognize(session, &frame, nullptr, &result, nullptr) == PP_OK && result->outline);
    return std::pair(result->place, std::vector(result->outline, result->outline + 4));
  };
  Picture stored = upright;
  for (const int rotation : {90, 180, 270, 360}) {
    stored = turned_anticlockwise(stored);
    for (const int zoom : {0, 2}) {
      const auto right = look(upright, 0, zoom), found = look(stored, rotation, zoom);
      REQUIRE(found.first == right.first);
      // Shrinking rounds along the stored rows first, which moves the outline a little.
      for (int i = 0; i < 4; ++i)
        REQUIRE(std::hypot(found.second[i].x - right.second[i].x,
                           found.second[i].y - right.second[i].y) < upright.width / 20.0);
    }
  }

  // A quarter turn is the same, to the last digit, as one the other way round or by strides.
  stored = turned_anticlockwise(upright);
  pp_frame frame = stored.frame();
  frame.rotation = 90;
  const std::string right = answer(model, session, frame);
  frame.rotation = -270;
  REQUIRE(answer(model, session, frame) == right);
  frame = upright.frame(), frame.pixels = &stored.pixels[(stored.height - 1) * stored.width];
  frame.row_stride = 1, frame.pixel_stride = -stored.width;
  REQUIRE(answer(model, session, frame) == right);
}

void odd_frames(const pp_model* model, pp_session* session, const Picture& picture) {
  const int32_t sides[][2] = {{1, 1}, {65536, 1}, {1, 65536}, {3, 700}, {9000, 17}, {33, 33}};
  for (const auto& [width, height] : sides) {
    Picture odd{picture.pixels, width, height};
    odd.pixels.resize(width * height), odd.pixels.shrink_to_fit();
    pp_frame frame = odd.frame();
    answer(model, session, frame);
    frame.full_width = frame.full_height = 4000;
    answer(model, session, frame);
  }
  pp_frame frame = picture.frame();
  for (const int32_t full : {1, INT_MAX}) {
    frame.full_width = full, frame.full_height = INT_MAX;
    answer(model, session, frame);
  }
  const int32_t twice[] = {0, 0};
  pp_options options = default_options(model);
  options.only = twice;
  for (const int32_t count : {0, 2})
    options.only_count = count, answer(model, session, picture.frame(), &options);
}

// Clocks that make no sense, and votes that fail or make none.
void odd_hooks(const pp_model* model, const pp_frame& frame) {
  for (double value : {0.0, -1e300, 1e300, HUGE_VAL, std::nan("")}) {
    const auto clock = [](void* context) { return *static_cast<double*>(context); };
    const auto vote = [](void* context, const float*, size_t, float* votes, size_t places) {
      const double own = *static_cast<double*>(context);
      std::fill_n(votes, places, std::fabs(own) == 1e300 ? 3e38f : static_cast<float>(own));
      return own == 0 ? 1 : 0;
    };
    const pp_hooks hooks{sizeof hooks, &value, clock, vote};
    pp_session* session;
    const pp_result* result;
    REQUIRE(pp_session_open(model, &hooks, &session, nullptr) == PP_OK);
    REQUIRE(pp_recognize(session, &frame, nullptr, &result, &error) ==
            (value == 0 ? PP_VOTE_FAILED : PP_OK));
    pp_session_close(session);
  }
}

}  // namespace

// The model must rank by its trees.
void try_arguments(const Bytes& bytes, const pp_model* model, const Picture& picture) {
  null_handles(bytes, model);
  pp_session* session;
  REQUIRE(pp_session_open(model, nullptr, &session, nullptr) == PP_OK);
  const std::string right = answer(model, session, picture.frame());
  wrong_frames(model, session, picture.frame());
  layouts(model, session, picture);
  rotations(model, session, picture);
  odd_frames(model, session, picture);
  REQUIRE(answer(model, session, picture.frame()) == right);
  pp_session_close(session);
  odd_hooks(model, picture.frame());
}
