// A map that grows as the camera moves, and tells when the camera has been somewhere before.
#pragma once

#include "map/journal.h"
#include "map/search.h"

namespace placeprint {

class Map {
 public:
  Map(const Model& stock, const pp_hooks& hooks, const Kernels& kernels);

  // Each answer lasts until the next call.
  const pp_map_sighting& see(Request request, double seconds, bool may_add);
  const pp_map_sighting& query(Request request, int before);
  int add(Request request);
  Fault load(size_t offset, Span<uint8_t> bytes, size_t& next);

  const Model& stock() const { return stock_; }
  const Search& search() const { return *search_; }
  Keyframes& keyframes() const { return *journal.keyframes(); }

  Journal journal;
  int limit = PP_MAX_KEYFRAMES;

 private:
  int number_of(const Found& found) const;
  void hide_overlay(Request& request);
  bool moved_on(const Trail::Seen& seen, const Found& loop);
  int store(const Request& request, const Trail::Seen& seen, int looped);
  void close_loop(int number, int looped);
  const pp_map_sighting& tell(const Found& loop, const Request& request);
  const pp_loop& pair_up(const Found& loop, const Request& request);

  const Model& stock_;
  const pp_hooks hooks_;
  const Kernels& kernels_;
  std::optional<Search> search_;
  Overlay overlay_;

  // The walk so far.
  Trail trail_;
  double seconds_ = INFINITY;  // of its last frame
  bool just_seen_ = false;     // the last frame came through `see`, and has not been added
  int last_ = -1;              // the number of the keyframe that the camera was last at
  Thumbnail stored_;           // of the last keyframe

  // The last answer.
  std::vector<pp_point> points_, keyframe_points_;
  pp_loop loop_{};
  pp_map_sighting sighting_{};
};

}  // namespace placeprint
