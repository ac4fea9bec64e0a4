#include "shortlist/shortlist.h"

#include <algorithm>
#include <cmath>

#include "shortlist/encoding.h"

namespace placeprint {
namespace {

constexpr float kSteps = 1 << 16;  // scores are ranked as whole numbers, ties going by index
constexpr int64_t kTop = int64_t{1} << 31;
constexpr int kPlacesBetweenPolls = 2048;
constexpr int kLentVotes = 32;

}  // namespace

Shortlister::Shortlister(const Model& model, const Kernels& kernels, const pp_hooks& hooks)
    : model_(model),
      kernels_(kernels),
      hooks_(hooks),
      profiles_(kProfileSize * model.references.chosen()),
      comparer_(model, kernels) {}

bool Shortlister::gather(Workspace& work, bool vote, const PlaceSet& considered,
                         const PlaceSet& kept, Cues& cues, const Stop& stop) {
  const int places = model_.places();
  if (!kernels_.measure(work, model_.references, model_.settings.assignments, stop)) return false;
  cues.similarity.resize(places);
  if (cues.passes == 0) cues.votes.clear();
  if (vote && model_.settings.tree_weight > 0) {
    write_profiles(work, profiles_.data());
    cues.votes.assign(places, 0);
    if (hooks_.vote != nullptr)
      vote_failed |= hooks_.vote(hooks_.context, profiles_.data(), profiles_.size(),
                                 cues.votes.data(), model_.library.trained_places()) != 0;
    else if (!model_.forest.vote(profiles_.data(), cues.votes.data(), stop))
      return false;
    if (vote_failed) return false;
  }

  if (!comparer_.compare(work, considered, kept, stop)) return false;
  for (int place = 0; place < places; ++place) {
    const float own = comparer_.similarity[place];
    cues.similarity[place] = cues.passes > 0 ? (cues.similarity[place] + own) / 2 : own;
  }
  if (vote && !cues.votes.empty()) lend_votes(cues);
  ++cues.passes;
  return true;
}

// The trees were not trained on taught places. To keep the ranking fair, the most similar taught
// place gets the votes of the best-voted trained place, the next those of the second, and so on.
void Shortlister::lend_votes(Cues& cues) {
  const int trained = model_.library.trained_places(), taught = model_.places() - trained;
  if (taught == 0) return;
  const int count = std::min({trained, taught, kLentVotes});
  lent_.resize(count);
  std::partial_sort_copy(cues.votes.begin(), cues.votes.begin() + trained, lent_.begin(),
                         lent_.end(), std::greater<>());
  borrowers_.clear();
  for (int place = trained; place < trained + taught; ++place)
    borrowers_.emplace_back(-cues.similarity[place], place);
  std::partial_sort(borrowers_.begin(), borrowers_.begin() + count, borrowers_.end());
  for (int i = 0; i < taught; ++i) cues.votes[borrowers_[i].second] = lent_[std::min(i, count - 1)];
}

bool Shortlister::rank(const Cues& cues, const PlaceSet& allowed, size_t length, Shortlist& out,
                       const Stop& stop) {
  const int places = model_.places();
  const float weight = static_cast<float>(model_.settings.tree_weight);
  int64_t total = 0;
  uint64_t cutoff = ~uint64_t{0};
  keys_.clear();
  for (int first = 0; first < places; first += kPlacesBetweenPolls) {
    if (stop.reached()) return false;
    for (int place = first; place < std::min(first + kPlacesBetweenPolls, places); ++place) {
      const float score =
          cues.similarity[place] + (cues.votes.empty() ? 0 : weight * cues.votes[place]);
      const int64_t steps = std::fabs(score) < 30000 ? static_cast<int64_t>(score * kSteps) : 0;
      const uint64_t key = static_cast<uint64_t>(kTop - steps) << 32 | static_cast<uint32_t>(place);
      total += steps;
      if (key < cutoff && (allowed.empty() || allowed[place])) keys_.push_back(key);
    }
    if (keys_.size() <= length) continue;
    std::nth_element(keys_.begin(), keys_.begin() + length, keys_.end());
    cutoff = keys_[length];
    keys_.resize(length);
  }
  // Sorted a run at a time, so that this too can be stopped.
  for (auto first = keys_.begin(); first != keys_.end();) {
    if (stop.reached()) return false;
    const auto end = first + std::min<ptrdiff_t>(keys_.end() - first, 512);
    std::nth_element(first, end, keys_.end());
    std::sort(first, end);
    first = end;
  }
  out.places.clear();
  for (const uint64_t key : keys_) out.places.push_back(static_cast<int32_t>(key & 0xffffffff));
  if (!keys_.empty())
    out.lead =
        static_cast<float>(kTop - static_cast<int64_t>(keys_[0] >> 32) - total / places) / kSteps;
  return true;
}

}  // namespace placeprint
