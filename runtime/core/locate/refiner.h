// From a frame's candidates to the places that it shows, each with a refined map.
#pragma once

#include "locate/blobs.h"
#include "verify/verifier.h"

namespace placeprint {

constexpr size_t kMostPlaces = 8;  // in one frame

class Refiner {
 public:
  Refiner(const Model& model, const Kernels& kernels)
      : model_(model), kernels_(kernels), fitter_(model, kernels) {}

  // The first candidate is always placed. Others are if they lie beside it and have a probability
  // of `least`. Past the deadline, maps are left unrefined. `spare` is overwritten.
  void locate(const Verifier& verifier, double least, const Pass& pass, const Crop& whole,
              bool precise, Workspace& spare, std::vector<Placement>& places, const Stop& stop);

 private:
  void refine(const Candidate& candidate, Effort effort, Workspace& spare, Placement& place,
              const Stop& stop);
  void tighten(const Verifier& verifier, const Candidate& candidate, float pixel, Placement& place);

  const Model& model_;
  const Kernels& kernels_;
  BlobFitter fitter_;
  Levels levels_;
  std::vector<Tie> ties_;
  std::vector<const Candidate*> named_;
};

}  // namespace placeprint
