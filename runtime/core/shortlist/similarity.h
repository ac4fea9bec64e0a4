// How like each place a frame's signature is.
//
// Among many signatures, an index picks the places that are compared in full. The others count
// as no more alike than any two pictures are.
#pragma once

#include <vector>

#include "format/model.h"
#include "kernels/kernels.h"

namespace placeprint {

// The similarity of a signature, [kWordParts][words], to each of the stored ones, from 0 to 1.
std::vector<double> similarities(const Kernels& kernels, const int16_t* signature,
                                 const Signatures& stored, const std::vector<double>& scales);

// For each place, whether it is one of these. An empty one holds all.
using PlaceSet = std::vector<uint8_t>;

class Comparer {
 public:
  Comparer(const Model& model, const Kernels& kernels);

  // Each place's best signature, less what that one scores against any photo at all. The likeliest
  // of `considered` and of `kept` are both among those compared. False if stopped.
  bool compare(const Workspace& work, const PlaceSet& considered, const PlaceSet& kept,
               const Stop& stop);

  std::vector<float> similarity;  // [places]

 private:
  bool sift(int keypoints, const PlaceSet& considered, const PlaceSet& kept, const Stop& stop);
  void choose(const PlaceSet& among, int count);

  const Model& model_;
  const Kernels& kernels_;
  std::vector<int16_t> by_word_, by_part_, sampled_, sums_, rough_;
  std::vector<uint8_t> chosen_;
};

}  // namespace placeprint
