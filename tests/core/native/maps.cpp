// Growing, saving and loading a map; and files of maps that may be malformed.
#include <algorithm>
#include <cstring>

#include "drive.h"

namespace {

// As placeprint.h says to.
void save(pp_map* map, Bytes& file) {
  const pp_change* change;
  REQUIRE(pp_map_unsaved(map, &change, nullptr) == PP_OK);
  if (change == nullptr) return;
  file.resize(change->offset);
  for (int i = 0; i < change->piece_count; ++i) {
    const auto* bytes = static_cast<const uint8_t*>(change->pieces[i].bytes);
    file.insert(file.end(), bytes, bytes + change->pieces[i].size);
  }
  std::memcpy(file.data(), change->header, PP_TAUGHT_HEADER);
  pp_map_saved(map);
}

// In pieces of an odd size, each in a buffer of its own.
pp_status load(pp_map* map, const Bytes& file) {
  for (size_t offset = 0;;) {
    const Bytes piece(file.begin() + std::min(offset, file.size()),
                      file.begin() + std::min(offset + 4999, file.size()));
    const pp_status status = pp_map_load(map, offset, piece.data(), piece.size(), &offset, nullptr);
    if (status != PP_OK || offset == 0) return status;
  }
}

}  // namespace

// Prints a line for each picture, and then the file's header. Then each file on the standard input,
// which comes after its length in four bytes, gets a line with its status.
void try_maps(const Pictures& pictures) {
  pp_model* stock;
  pp_map* map;
  REQUIRE(pp_model_open_stock(&stock, nullptr) == PP_OK && pp_place_count(stock) == 0);
  REQUIRE(pp_map_open(nullptr, nullptr, &map, nullptr) == PP_BAD_ARGUMENT && !map);
  REQUIRE(pp_map_open(stock, nullptr, &map, nullptr) == PP_OK);
  REQUIRE(pp_map_limit(map, 0, nullptr) == PP_BAD_ARGUMENT);
  REQUIRE(pp_map_limit(map, 5, nullptr) == PP_OK);
  Bytes file;
  int32_t number;
  const pp_frame first = pictures[0].frame();
  REQUIRE(pp_map_add(map, &first, &number, nullptr) == PP_OK);
  REQUIRE(pp_map_set_name(map, number, "dock", "{\"floor\":2}", nullptr) == PP_OK);
  save(map, file);
  const pp_map_sighting* seen;
  for (size_t n = 0; n < pictures.size(); ++n) {
    const pp_frame frame = pictures[n].frame();
    REQUIRE(pp_map_see(map, &frame, 2.0 * n, 1, nullptr, &seen, nullptr) == PP_OK);
    std::printf("%d %s", seen->keyframe, seen->named >= 0 ? pp_map_name(map, seen->named) : "-");
    if (const pp_loop* loop = seen->loop)
      std::printf(" %d %.9f %d", loop->keyframe, loop->confidence, loop->point_count);
    std::puts("");
    save(map, file);
  }
  for (int i = 0; i < PP_TAUGHT_HEADER; ++i) std::printf("%02x", file[i]);
  std::puts("");

  for (uint32_t length; std::fread(&length, sizeof length, 1, stdin) == 1;) {
    file.resize(length);
    REQUIRE(std::fread(file.data(), 1, length, stdin) == length);
    const pp_status status = load(map, file);
    const pp_change* change;
    REQUIRE((pp_map_unsaved(map, &change, nullptr) == PP_OK) == (status == PP_OK));
    if (status == PP_OK) {
      REQUIRE(pp_map_query(map, &first, INT32_MAX, nullptr, &seen, nullptr) == PP_OK);
      REQUIRE(pp_map_add(map, &first, &number, nullptr) == PP_OK);
    }
    std::printf("%d\n", status);
  }
  pp_map_close(map);
  pp_model_close(stock);
}
