// Refining a map against the model, which holds no pixels.
//
// Each stored keypoint is a peak of the difference of Gaussians. So the picture is sampled as the
// map says that the photo lies in it, and the peak is sought right there. No detector runs, and a
// slanted view shifts nothing.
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

  // From a map that may be some pixels off. The place stays as it is unless it comes out exact.
  bool refine(const Levels& levels, Placement& place, Effort effort, const Stop& stop);
  // From one that is close: moves it as far as its firmness lets, and says in the place whether it
  // is exact. Each `turn` takes other keypoints.
  bool correct(const Levels& levels, Placement& place, int turn, const Stop& stop);

 private:
  struct Outcome {
    Warp correction;        // within the photo
    float worth, agreeing;  // of all ties, and of those that agree with it
    float firmness;         // of the latter
    Box pinned;             // over which they are spread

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
