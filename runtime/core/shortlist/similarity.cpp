#include "shortlist/similarity.h"

#include <algorithm>
#include <cmath>

#include "shortlist/encoding.h"

namespace placeprint {
namespace {

// The places compared in full grow with a pass's keypoints, to a sixteenth at 1,200: a frame that
// needs few keypoints has its place near the top.
constexpr int kLeastChosen = 96, kKeypointsForAll = 16 * 1200;
constexpr int kLeastWords = 80;
constexpr int kLevels = 2048;  // of a rough similarity. Chance reaches about a fifth of the top one
constexpr double kLevelUnit = 8.0 * kFullWord;

double own_scale(int held) { return 1 / std::sqrt(std::max(held, 1)); }

}  // namespace

std::vector<double> similarities(const Kernels& kernels, const int16_t* signature,
                                 const Signatures& stored, const std::vector<double>& scales) {
  const double scale = own_scale(words_held(signature, stored.words));
  std::vector<double> all;
  for (int i = 0; i < stored.count; ++i)
    all.push_back(kernels.compare(signature, stored[i], stored.words) * scales[i] * scale);
  return all;
}

Comparer::Comparer(const Model& model, const Kernels& kernels)
    : model_(model),
      kernels_(kernels),
      by_word_(kWordParts * model.signatures.words),
      by_part_(by_word_.size()),
      sampled_(by_word_.size()) {}

// Marks the roughly likeliest places of a set.
void Comparer::choose(const PlaceSet& among, int count) {
  const int places = model_.places();
  int counts[kLevels] = {};
  for (int place = 0; place < places; ++place)
    counts[rough_[place]] += among.empty() || among[place];
  int level = kLevels - 1, left = count;
  while (level > 0 && left > counts[level]) left -= counts[level--];
  for (int place = 0; place < places; ++place)
    if (rough_[place] >= level && (among.empty() || among[place]))
      chosen_[place] |= rough_[place] > level || left-- > 0;
}

bool Comparer::compare(const Workspace& work, const PlaceSet& considered, const PlaceSet& kept,
                       const Stop& stop) {
  const Signatures& stored = model_.signatures;
  const Span<int32_t> starts = model_.place_signatures;
  const double* scales = model_.signature_scales.data();
  const double scale = own_scale(write_signature(work, model_.references, by_word_.data()));
  order_by_part(by_word_.data(), stored.words, by_part_.data());
  const int places = model_.places();
  // A map's model grows.
  similarity.resize(places), chosen_.resize(places, 1), sums_.resize(model_.index->pitch);
  rough_.resize(sums_.empty() ? 0 : places);
  const int count =
      kLeastChosen + static_cast<int>(int64_t{places} * work.measured / kKeypointsForAll);
  if (!rough_.empty() && !considered.empty() &&
      std::count(considered.begin(), considered.end(), 1) <= count) {
    chosen_ = considered;
  } else if (!rough_.empty()) {
    // Reading the index is most of the cost, so a quick look reads only some of its words.
    sampled_ = by_part_;
    for (int word = 0, left = kLeastWords + work.measured / 3; word < stored.words; ++word)
      if (int16_t& last = sampled_[2 * stored.words + word]; last < 0 && --left < 0) last = 0;
    if (!kernels_.sift_index(*model_.index, sampled_.data(), stored.words, sums_.data(), stop))
      return false;
    for (int place = 0; place < places; ++place) {
      double best = 0;
      for (int i = starts[place]; i < starts[place + 1]; ++i)
        best = std::max(best, sums_[i] * scales[i]);
      rough_[place] = static_cast<int16_t>(std::min<double>(best * kLevelUnit, kLevels - 1));
    }
    std::fill(chosen_.begin(), chosen_.end(), 0);
    choose(considered, count);
    if (!kept.empty()) choose(kept, count);
  }
  for (int place = 0, compared = 0; place < places; ++place) {
    float best = chosen_[place] && stored.count > 0 ? -1 : 0;
    for (int i = starts[place]; chosen_[place] && i < starts[place + 1]; ++i) {
      if (++compared % 256 == 0 && stop.reached()) return false;
      const int32_t sum = kernels_.compare(by_part_.data(), stored[i], stored.words);
      best = std::max(best, static_cast<float>(sum * scales[i] * scale) - model_.baselines[i]);
    }
    similarity[place] = best;
  }
  return true;
}

}  // namespace placeprint
