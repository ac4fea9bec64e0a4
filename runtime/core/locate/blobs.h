// Refining a map against the model, which holds no pixels.
//
// Each stored keypoint is a blob: a peak of the difference of Gaussians. So the frame is sampled
// around the point that the map predicts, with the map's local distortion undone, and the peak is
// located there. No detector has to run, and a slanted view does not shift the peaks.
#pragma once

#include "locate/correction.h"
#include "locate/levels.h"

namespace placeprint {

enum class Effort {
  kQuick,     // a few blobs, unless they show that the map was far off
  kThorough,  // some hundreds
  kPrecise,   // and then all of them
};

// Its methods return false when they were stopped.
class BlobFitter {
 public:
  BlobFitter(const Model& model, const Kernels& kernels) : model_(model), kernels_(kernels) {}

  // Refines a map that may be some pixels off. `place` is changed only if the result is exact.
  bool refine(const Levels& levels, Placement& place, Effort effort, const Stop& stop);
  // Corrects a map that is already close, the less the firmer it is, and updates `place.exact`.
  // Each value of `turn` uses different keypoints.
  bool correct(const Levels& levels, Placement& place, int turn, const Stop& stop);

 private:
  struct Outcome {
    Warp correction;        // within the photo
    float worth, agreeing;  // the summed worth of all ties, and of those that agree with it
    float firmness;         // the summed weight of the agreeing ties
    Box pinned;             // the part of the photo that they cover

    bool exact() const;
  };
  bool measure(const Levels& levels, const Placement& place, int wanted, int turn, Outcome& outcome,
               const Stop& stop);
  float seek(const Plane& plane, Patch patch, pp_point stored, float sigma, float pixels);

  const Model& model_;
  const Kernels& kernels_;
  std::vector<Tie> ties_;
  std::vector<float> worths_;
};

}  // namespace placeprint
