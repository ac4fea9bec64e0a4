// Tracks one place. Coarse optical flow from the last frame gives its rough position. Fine flow
// from a key frame then gives the exact one, without accumulating errors. The model's blobs correct
// the place's position in the key frame, so that the track does not drift when the key frame is
// replaced.
#pragma once

#include <optional>

#include "locate/blobs.h"

namespace placeprint {

class Track {
 public:
  Track(const Model& model, const Kernels& kernels) : kernels_(kernels), fitter_(model, kernels) {}

  // Each leaves the track without a place if it is lost, or if the deadline comes first.
  void start(const Placement& found, const Crop& whole, double seconds, const Stop& stop);
  void follow(const Crop& whole, double seconds, const Stop& stop);
  // Updates the track when the current frame has been recognized as this place.
  void renew(const Placement& found, const Crop& whole, double seconds, const Stop& stop);
  // Starts on a place that was not named, but only if the blobs confirm its map.
  void start_if_exact(const Placement& guess, const Crop& whole, double seconds, const Stop& stop);

  std::optional<Placement> place;
  bool disturbed = false;        // part of it has just changed
  bool replaced = false;         // it has just changed, while all around it stayed as it was
  double vouched = 0;            // when it was last recognized, or exact
  std::vector<pp_point> points;  // the frame's points that moved with it

 private:
  // A frame's picture, and the map from the photo into that frame.
  struct Shot {
    Levels* levels = nullptr;
    Warp warp{};
  };
  struct Tally {
    int sought = 0, unlike = 0, unseen = 0;  // the last lie outside the earlier picture
  };
  Levels& spare();
  void catch_up();
  void fit(const Levels& now, int level);
  // These return false when they were stopped.
  bool tie(const Shot& from, const Levels& now, int level, float wanted, Tally& tally,
           const Stop& stop);
  bool surroundings_stay(const Levels& now, const Placement& was) const;
  bool place_finely(const Levels& now, bool& keyed, const Stop& stop);

  const Kernels& kernels_;
  BlobFitter fitter_;
  Levels pictures_[3];
  Shot last_, key_;
  int age_ = 0, unlike_ = 0, other_photos_ = 0;
  Tally finest_;
  Warp motion_{};  // expected from one frame to the next
  std::vector<Tie> ties_;
};

}  // namespace placeprint
