// One place from frame to frame. Optical flow carries its map along, which is smooth but would
// drift; the model's blobs draw it back.
#pragma once

#include <optional>

#include "pointing/blobs.h"

namespace placeprint {

class Track {
 public:
  Track(const Model& model, const Kernels& kernels) : kernels_(kernels), fitter_(model, kernels) {}

  // Each leaves the track without a place if it is lost, or if the deadline comes first.
  void start(const Located& found, const Crop& whole, double seconds, const Stop& stop);
  void follow(const Crop& whole, double seconds, const Stop& stop);
  // Takes in that the frame in hand was recognized as this place.
  void renew(const Located& found, const Crop& whole, double seconds, const Stop& stop);
  // Starts on a place that was not named, but only if the blobs bear its map out.
  void start_if_exact(const Located& guess, const Crop& whole, double seconds, const Stop& stop);

  std::optional<Located> place;
  bool disturbed = false;        // part of it has just changed
  double vouched = 0;            // when it was last recognized, or exact
  std::vector<pp_point> points;  // of the frame, that moved with it

 private:
  struct Tally {
    int sought = 0, unlike = 0;
  };
  bool flow(const Located& before, int level, Tally& tally, const Stop& stop);

  const Kernels& kernels_;
  BlobFitter fitter_;
  Levels levels_[2];
  int newest_ = 0, age_ = 0, unlike_ = 0, other_photos_ = 0;
  pp_point velocity_{};  // in the frame's pixels, from one frame to the next
  std::vector<Tie> ties_;
};

}  // namespace placeprint
