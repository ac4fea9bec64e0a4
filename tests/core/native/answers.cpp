// A result as text, to compare with another.
#include <cmath>

#include "drive.h"

namespace {

std::string number(double value) {
  REQUIRE(std::isfinite(value));
  char text[32];
  std::snprintf(text, sizeof text, "%.17g", value);
  return text;
}

template <typename Item>
std::string list(int count, Item item) {
  REQUIRE(count >= 0);
  std::string text = "[";
  for (int i = 0; i < count; ++i) text += (i > 0 ? "," : "") + item(i);
  return text + "]";
}

std::string points(const pp_point* first, int count) {
  return list(count,
              [&](int i) { return "[" + number(first[i].x) + "," + number(first[i].y) + "]"; });
}

std::string row(const double* values) {
  return list(3, [&](int i) { return number(values[i]); });
}

std::string matrix(const double* values) {
  return values != nullptr ? list(3, [&](int i) { return row(values + 3 * i); }) : "null";
}

// The photo's name is a list of bytes, since a damaged model's need not be text.
std::string match_text(const pp_match& m) {
  const std::string photo = m.photo != nullptr ? m.photo : "";
  const auto byte = [&](int i) { return number(static_cast<unsigned char>(photo[i])); };
  const auto spot = [&](int i) {
    return "[" + number(m.spots[i].index) + "," + points(&m.spots[i].at, 1) + "]";
  };
  const std::string pose = m.pose == nullptr
                               ? "null"
                               : "{\"rotation\":" + matrix(m.pose->rotation) +
                                     ",\"translation\":" + row(m.pose->translation) +
                                     ",\"distance\":" + number(m.pose->distance) + "}";
  return "{\"place\":" + number(m.place) + ",\"confidence\":" + number(m.confidence) +
         ",\"photo\":" + list(static_cast<int>(photo.size()), byte) +
         ",\"homography\":" + matrix(m.homography) + ",\"outline\":" + points(m.outline, 4) +
         ",\"spots\":" + list(m.spot_count, spot) + ",\"pose\":" + pose + "}";
}

}  // namespace

std::string described(const pp_model* model, const pp_result& r) {
  const auto place = [&](int32_t index) {
    REQUIRE(pp_place_name(model, index) != nullptr);
    return number(index);
  };
  const auto candidate = [&](int i) {
    return "[" + place(r.candidates[i].place) + "," + number(r.candidates[i].score) + "]";
  };
  REQUIRE(pp_reason_name(r.reason) != nullptr && r.confidence >= 0 && r.confidence <= 1);
  REQUIRE((r.place >= 0) == (r.reason == PP_MATCHED) && (r.place >= 0) == (r.outline != nullptr));
  for (int stage = 0; stage < PP_STAGES; ++stage) REQUIRE(r.timings_ms[stage] >= 0);

  std::string text = "{\"reason\":\"" + std::string(pp_reason_name(r.reason)) + "\"";
  const auto add = [&](const std::string& key, const std::string& value) {
    text += ",\"" + key + "\":" + value;
  };
  add("place", r.place >= 0 ? place(r.place) : "null");
  add("confidence", number(r.confidence));
  add("candidates", list(r.candidate_count, candidate));
  add("shortlist", list(r.shortlist_count, [&](int i) { return place(r.shortlist[i]); }));
  add("cut", number(r.cut));
  add("keypoints", number(r.keypoints));
  add("inliers", number(r.inlier_count));
  add("outline", r.outline != nullptr ? points(r.outline, 4) : "null");
  add("info", r.place >= 0 ? pp_place_info(model, r.place) : "{}");
  add("mirrored", r.mirrored ? "true" : "false");
  add("matches", list(r.match_count, [&](int i) { return match_text(*r.matches[i]); }));
  add("inlier_points", points(r.inliers, r.inlier_count));
  return text + "}";
}

std::string answer(const pp_model* model, pp_session* session, const pp_frame& frame,
                   const pp_options* options) {
  const pp_result* result;
  REQUIRE(pp_recognize(session, &frame, options, &result, nullptr) == PP_OK);
  return described(model, *result);
}

pp_options default_options(const pp_model* model) {
  pp_options options{};
  options.size = sizeof options;
  pp_default_options(model, &options);
  return options;
}
