// Drives placeprint.h for test_native.py:
//   drive answers MODEL PGM...         prints each whole answer, with no clock
//   drive arguments MODEL PGM          makes wrong and odd calls
//   drive deadlines MODEL STEP PGM...  lets the deadline fall at every STEPth look at the clock
//   drive models PGM...                opens and uses each model on the standard input
//   drive teaching MODEL PGM...        teaches, and opens each file on the standard input
#include "drive.h"

namespace {

Bytes rest_of(std::FILE* file) {
  const long start = std::ftell(file);
  std::fseek(file, 0, SEEK_END);
  Bytes bytes(std::ftell(file) - start);
  std::fseek(file, start, SEEK_SET);
  REQUIRE(std::fread(bytes.data(), 1, bytes.size(), file) == bytes.size());
  std::fclose(file);
  return bytes;
}

Pictures read_pictures(char** paths) {
  Pictures pictures;
  for (; *paths != nullptr; ++paths) {
    std::FILE* file = std::fopen(*paths, "rb");
    Picture& picture = pictures.emplace_back();
    REQUIRE(file && std::fscanf(file, "P5 %d %d 255%*c", &picture.width, &picture.height) == 2);
    picture.pixels = rest_of(file);
  }
  REQUIRE(!pictures.empty());
  return pictures;
}

}  // namespace

int main(int count, char** arguments) {
  REQUIRE(count > 2);
  const std::string task = arguments[1];
  if (task == "models") return try_models(read_pictures(arguments + 2)), 0;

  std::FILE* file = std::fopen(arguments[2], "rb");
  REQUIRE(file != nullptr && count > 3);
  const Bytes bytes = rest_of(file);
  pp_model* model;
  REQUIRE(pp_model_open(bytes.data(), bytes.size(), &model, nullptr) == PP_OK);
  if (task == "arguments") {
    try_arguments(bytes, model, read_pictures(arguments + 3)[0]);
  } else if (task == "teaching") {
    try_teaching(model, read_pictures(arguments + 3));
  } else if (task == "deadlines") {
    try_deadlines(model, read_pictures(arguments + 4), std::atoi(arguments[3]));
  } else {
    pp_session* session;
    REQUIRE(task == "answers" && pp_session_open(model, nullptr, &session, nullptr) == PP_OK);
    for (const Picture& picture : read_pictures(arguments + 3))
      std::puts(answer(model, session, picture.frame()).c_str());
    pp_session_close(session);
  }
  pp_model_close(model);
}
