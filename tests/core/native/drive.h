// What the programs that drive placeprint.h share.
#pragma once

#include <placeprint.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define REQUIRE(condition)                                                                     \
  ((condition) ? void()                                                                        \
               : (std::fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), \
                  std::exit(1)))

using Bytes = std::vector<uint8_t>;

// Grey, in a buffer of the exact size, so that the sanitizer sees any read past it.
struct Picture {
  Bytes pixels;
  int32_t width, height;

  pp_frame frame() const {
    pp_frame own{};
    own.size = sizeof own, own.pixels = pixels.data();
    own.width = width, own.height = height, own.channels = 1;
    return own;
  }
};
using Pictures = std::vector<Picture>;

Bytes read_file(const char* path);
Pictures read_pictures(char** paths);

// Every field but the timings, as JSON with places by number. It requires that they make sense.
std::string described(const pp_model* model, const pp_result& result);
std::string answer(const pp_model* model, pp_session* session, const pp_frame& frame,
                   const pp_options* options = nullptr);
pp_options default_options(const pp_model* model);

void try_arguments(const Bytes& bytes, const pp_model* model, const Picture& picture);
void try_deadlines(const pp_model* model, const Pictures& pictures, int step);
void try_teaching(const pp_model* trained, const Pictures& pictures);
void try_maps(const Pictures& pictures);
void try_models(const Pictures& pictures);
