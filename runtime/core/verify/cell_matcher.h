// The network's opinion of a frame: which photos its cells match, under which pose, and how well.
#pragma once

#include "format/measurements.h"
#include "shortlist/cells.h"
#include "verify/pass.h"

namespace placeprint {

// One photo's cells, fitted to the frame's. Positions are in the pass's picture.
struct CellFit {
  int place = 0;
  Fit fit;
  Matches matches;
  std::vector<int32_t> kept;
  Measurements measurements{};
  bool printed = false;  // as for a candidate
};

// Its methods return false when they were stopped.
class CellMatcher {
 public:
  CellMatcher(const Model& model, const Kernels& kernels) : model_(model), kernels_(kernels) {}

  void clear() { fits_.clear(), pass_ = nullptr; }
  // Runs the network on the pass's picture. The pass stays in use until `clear`.
  bool describe(Pass& pass, const Stop& stop);
  // Null, unless that has given cells.
  Pass* pass() const { return pass_; }
  // Matches the `count` photos whose signatures are most like the frame's.
  bool screen(const PlaceSet& among, int count, const Stop& stop);
  // Matches one photo, unless that is done or it has no cells.
  bool match(int place, int photo, const Stop& stop);

  // Of up to `count` places, the best fit of each, best first. They last until the next match.
  std::vector<CellFit*> leading(size_t count);
  // Null, if none of the place's photos has been matched.
  const CellFit* best_of(int place) const;
  // Adds what sets a fit apart from the other places'.
  void measure_lead(const CellFit& own, Measurements& out);

  struct Agreement {
    float mean = 0;                 // of the cells in view: 0 by chance, and at most 1
    float total = 0;                // the same, with those out of view as 0
    float missed = 0, in_view = 0;  // shares
  };
  // Of a photo's cells with those of the frame on which `warp` lays them.
  Agreement agreement(int place, int photo, const Warp& warp);

 private:
  StoredCells cells_of(int place, int photo) const {
    return {model_.network, model_.library[place].cells(photo)};
  }
  float similarity(const StoredCells& stored) const;
  void collect(const StoredCells& stored, const int16_t* size, int photo, Matches& out);
  void measure(CellFit& own, int stored);

  const Model& model_;
  const Kernels& kernels_;
  Pass* pass_ = nullptr;
  Cells cells_;
  std::vector<CellFit> fits_;
  std::vector<std::tuple<float, int, int>> ranked_;  // negated similarity, place and photo
  uint8_t codes_[kStoredCells / kBlock * kBlockBytes];
};

}  // namespace placeprint
