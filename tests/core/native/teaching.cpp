// Teaching, saving, loading and forgetting; and files of taught places that may be malformed.
#include <cstring>

#include "drive.h"

namespace {

std::string answer_of(const pp_model* model, const Picture& picture) {
  pp_session* session;
  REQUIRE(pp_session_open(model, nullptr, &session, nullptr) == PP_OK);
  const std::string found = answer(model, session, picture.frame());
  pp_session_close(session);
  return found;
}

// As placeprint.h says to save it. The old model is closed, unless it is the trained one.
void teach(const pp_model* trained, pp_model*& model, const char* name, const Picture& picture,
           Bytes& file) {
  const pp_frame frame = picture.frame();
  const pp_frame* photos[] = {&frame};
  const pp_lesson lesson{sizeof lesson, name, nullptr, photos, 1, nullptr};
  const pp_learned* learned;
  pp_model* old = model;
  REQUIRE(pp_teach(old ? old : trained, &lesson, &model, &learned, nullptr) == PP_OK);
  pp_model_close(old);
  REQUIRE(learned->place == pp_place_number(model, name));
  file.resize(learned->offset + learned->byte_count);
  std::memcpy(&file[learned->offset], learned->bytes, learned->byte_count);
  std::memcpy(file.data(), learned->header, PP_TAUGHT_HEADER);
}

void try_wrong_lessons(const pp_model* trained, const Picture& picture) {
  const pp_frame frame = picture.frame();
  const pp_frame *photos[] = {&frame}, *none[] = {nullptr};
  constexpr size_t kSize = sizeof(pp_lesson);
  const pp_lesson wrong[] = {
      {0, "x", nullptr, photos, 1},        {kSize, nullptr, nullptr, photos, 1},
      {kSize, "\xff", nullptr, photos, 1}, {kSize, "x", "{", photos, 1},
      {kSize, "x", nullptr, nullptr, 1},   {kSize, "x", nullptr, none, 1},
      {kSize, "x", nullptr, photos, -1},   {kSize, "x", nullptr, photos, 257}};
  for (const pp_lesson& lesson : wrong) {
    pp_model* model;
    const pp_learned* learned;
    REQUIRE(pp_teach(trained, &lesson, &model, &learned, nullptr) == PP_BAD_ARGUMENT && !model);
  }
}

}  // namespace

// Prints the header after four lessons, and the answer to the last picture. Then each file on the
// standard input, which comes after its length in four bytes, gets a line with its status.
void try_teaching(const pp_model* trained, const Pictures& pictures) {
  try_wrong_lessons(trained, pictures[0]);
  Bytes file;
  pp_model *model = nullptr, *loaded;
  teach(trained, model, "dock", pictures[0], file);
  teach(trained, model, "dock", pictures[1], file);
  teach(trained, model, pp_place_name(trained, 0), pictures[2], file);
  teach(trained, model, "speck", {Bytes(1), 1, 1}, file);
  for (int i = 0; i < PP_TAUGHT_HEADER; ++i) std::printf("%02x", file[i]);
  std::printf("\n%s\n", answer_of(model, pictures.back()).c_str());

  size_t size = file.size();
  REQUIRE(pp_forget(file.data(), &size, "never taught", nullptr) == PP_BAD_ARGUMENT);
  REQUIRE(pp_forget(file.data(), &size, "dock", nullptr) == PP_OK && size < file.size());
  REQUIRE(pp_model_with_taught(model, file.data(), size, &loaded, nullptr) == PP_OK);
  pp_model_close(model);
  REQUIRE(pp_place_number(loaded, "dock") == -1 && pp_place_taught_photos(loaded, 0) == 1);
  pp_model_close(loaded);

  for (uint32_t length; std::fread(&length, sizeof length, 1, stdin) == 1;) {
    Bytes bytes(length);
    REQUIRE(length == 0 || std::fread(bytes.data(), 1, length, stdin) == length);
    const pp_status status = pp_model_with_taught(trained, bytes.data(), length, &loaded, nullptr);
    bytes = Bytes();
    if (status == PP_OK) answer_of(loaded, pictures.back());
    pp_model_close(loaded);
    std::printf("%d\n", status);
  }
}
