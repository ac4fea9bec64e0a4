// Reads the models and pictures that the programs are given.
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

}  // namespace

Bytes read_file(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  REQUIRE(file != nullptr);
  return rest_of(file);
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
