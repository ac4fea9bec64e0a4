// Ranking the places before any is verified, by the signatures and the trees.
#pragma once

#include <vector>

#include "shortlist/similarity.h"

namespace placeprint {

// Each place's signature similarity and tree vote, from one workspace's queries so far.
struct Cues {
  std::vector<float> similarity, votes;
  int passes = 0;
};

struct Shortlist {
  std::vector<int32_t> places;
  float lead = 0;  // how far the first stands above the mean of all
};

class Shortlister {
 public:
  Shortlister(const Model& model, const Kernels& kernels, const pp_hooks& hooks);

  // Updates the cues with the workspace's new queries. The similarity is the mean of this pass's
  // and the earlier one's, because ranking by the strongest keypoints and by all of them makes
  // different mistakes.
  bool gather(Workspace& work, bool vote, const PlaceSet& considered, const PlaceSet& kept,
              Cues& cues, const Stop& stop);
  // The leading `length` of the places that are `allowed`.
  bool rank(const Cues& cues, const PlaceSet& allowed, size_t length, Shortlist& out,
            const Stop& stop);

  bool vote_failed = false;

 private:
  void lend_votes(Cues& cues);

  const Model& model_;
  const Kernels& kernels_;
  const pp_hooks& hooks_;
  std::vector<float> profiles_;
  Comparer comparer_;
  std::vector<uint64_t> keys_;
  std::vector<float> lent_;
  std::vector<std::pair<float, int>> borrowers_;
};

}  // namespace placeprint
