// From a frame's verdicts to the places that it shows, each with a refined map.
#pragma once

#include "engine/judge.h"
#include "pointing/blobs.h"

namespace placeprint {

constexpr size_t kMostPlaces = 8;  // in one frame

class Locator {
 public:
  Locator(const Model& model, const Kernels& kernels)
      : model_(model), kernels_(kernels), fitter_(model, kernels) {}

  // The first verdict is named, with `confidence`. Others that lie beside it need `least`. Once the
  // deadline has come, maps stay as the verdicts have them.
  void locate(const Judge& judge, double confidence, double least, const Look& look,
              const Crop& whole, bool precise, std::vector<Located>& places, const Stop& stop);

 private:
  void tighten(const Judge& judge, const Verdict& verdict, float pixel, Located& place);
  double confidence_in(const Verdict& verdict, const std::vector<Verdict>& verdicts) const;

  const Model& model_;
  const Kernels& kernels_;
  BlobFitter fitter_;
  Levels levels_;
  std::vector<Tie> ties_;
  std::vector<const Verdict*> named_;
};

}  // namespace placeprint
