// A deadline that falls in the middle of a frame must leave the session fit for the next.
#include "drive.h"

namespace {

constexpr double kBudgetMs = 1000;

// It all but stands still, so that all work is planned, until one look finds the budget gone.
struct Clock {
  double now = 0;
  long passes = 0, stall_at = -1;

  static double read(void* context) {
    Clock& clock = *static_cast<Clock*>(context);
    return clock.now += clock.passes++ == clock.stall_at ? kBudgetMs : 1e-6;
  }
};

}  // namespace

// Prints a line for each picture: the looks in a whole frame, those tried, and the frames cut.
void try_deadlines(const pp_model* model, const Pictures& pictures, int step) {
  Clock clock;
  const pp_hooks hooks{sizeof hooks, &clock, Clock::read, nullptr};
  pp_session *session, *untimed;
  REQUIRE(pp_session_open(model, &hooks, &session, nullptr) == PP_OK);
  REQUIRE(pp_session_open(model, nullptr, &untimed, nullptr) == PP_OK);
  pp_options options = default_options(model);
  options.budget_ms = kBudgetMs;
  // The first picture is always the next frame, so that for the others anything left over shows.
  const pp_frame next = pictures[0].frame();
  const std::string right = answer(model, untimed, next);

  for (const Picture& picture : pictures) {
    const pp_frame frame = picture.frame();
    const pp_result* result;
    clock.passes = 0, clock.stall_at = -1;
    REQUIRE(pp_recognize(session, &frame, &options, &result, nullptr) == PP_OK);
    REQUIRE(described(model, *result) == answer(model, untimed, frame));
    const long passes = clock.passes, place = result->place;
    long tried = 0, cut = 0;
    for (long pass = 1; pass < passes; pass += step, ++tried) {
      clock.passes = 0, clock.stall_at = pass;
      REQUIRE(pp_recognize(session, &frame, &options, &result, nullptr) == PP_OK);
      described(model, *result);
      REQUIRE(clock.passes > pass && (result->place == place || result->reason == PP_OUT_OF_TIME));
      cut += result->cut != 0;
      clock.stall_at = -1;
      REQUIRE(answer(model, session, next, &options) == right);
    }
    std::printf("%ld %ld %ld\n", passes, tried, cut);
  }
  pp_session_close(session);
  pp_session_close(untimed);
}
