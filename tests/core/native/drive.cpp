// Drives placeprint.h for test_native.py:
//   drive answers MODEL PGM...         prints each whole answer, with no clock
//   drive arguments MODEL PGM          makes wrong and odd calls
//   drive deadlines MODEL STEP PGM...  lets the deadline fall at every STEPth look at the clock
//   drive maps PGM...                  grows a map, and loads each file on the standard input
//   drive models PGM...                opens and uses each model on the standard input
//   drive teaching MODEL PGM...        teaches, and opens each file on the standard input
#include "drive.h"

int main(int count, char** arguments) {
  REQUIRE(count > 2);
  const std::string task = arguments[1];
  if (task == "models") return try_models(read_pictures(arguments + 2)), 0;
  if (task == "maps") return try_maps(read_pictures(arguments + 2)), 0;

  REQUIRE(count > 3);
  const Bytes bytes = read_file(arguments[2]);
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
