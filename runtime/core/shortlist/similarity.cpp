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

// Uses the indexes to choose the places that are compared in full.
bool Comparer::sift(int keypoints, const PlaceSet& considered, const PlaceSet& kept,
                    const Stop& stop) {
  const int words = model_.signatures.words;
  const int count =
      kLeastChosen + static_cast<int>(int64_t{model_.places()} * keypoints / kKeypointsForAll);
  if (!considered.empty() && std::count(considered.begin(), considered.end(), 1) <= count) {
    chosen_ = considered;
    return true;
  }
  // Reading an index is most of the cost, so a pass with few keypoints reads only some of its
  // words.
  sampled_ = by_part_;
  for (int word = 0, left = kLeastWords + keypoints / 3; word < words; ++word)
    if (int16_t& last = sampled_[2 * words + word]; last < 0 && --left < 0) last = 0;
  rough_.assign(model_.places(), 0);
  for (const auto& index : model_.indexes) {
    sums_.resize(std::max(sums_.size(), index->pitch));
    if (!kernels_.sift_index(*index, sampled_.data(), words, sums_.data(), stop)) return false;
    const int16_t* sum = sums_.data();
    for (const auto& [place, scale] : index->entries)
      rough_[place] = std::max(rough_[place], static_cast<int16_t>(std::min<double>(
                                                  *sum++ * scale * kLevelUnit, kLevels - 1)));
  }
  std::fill(chosen_.begin(), chosen_.end(), 0);
  choose(considered, count);
  if (!kept.empty()) choose(kept, count);
  return true;
}

bool Comparer::compare(const Workspace& work, const PlaceSet& considered, const PlaceSet& kept,
                       const Stop& stop) {
  const Signatures& stored = model_.signatures;
  const Span<int32_t> starts = model_.place_signatures;
  const double* scales = model_.signature_scales.data();
  const double scale = own_scale(write_signature(work, model_.references, by_word_.data()));
  order_by_part(by_word_.data(), stored.words, by_part_.data());
  const int places = model_.places();
  similarity.resize(places), chosen_.resize(places, 1);  // a map's model grows
  if (!model_.indexes.empty() && !sift(work.measured, considered, kept, stop)) return false;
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
