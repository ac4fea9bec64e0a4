// A model: checked once, and then used through views of the caller's bytes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/network.h"
#include "data/signatures.h"
#include "format/container.h"
#include "format/forest.h"
#include "format/links.h"
#include "format/marks.h"
#include "format/scorer.h"
#include "format/settings.h"
#include "format/strangers.h"

namespace placeprint {

// Keypoints from two extractors cannot be compared, so a model names its own.
// 1 turns each descriptor to its dominant gradient. 2 keeps them upright, and brightens dim frames.
constexpr int kExtractor = 2;

struct Model {
  Model() = default;
  // A copy has views of the original, which must outlive it. Teaching starts from one.
  explicit Model(const Model&) = default;
  Model& operator=(const Model&) = delete;

  Fault open(Span<uint8_t> bytes);
  // If there are many signatures, indexes those that the present indexes lack. `indexed` is
  // `place_signatures` as it was when those were made. Returns the new index, which has room for
  // `spare` more, or null.
  SignatureIndex* index_signatures(Span<int32_t> indexed, size_t spare = 0);
  // Derives the usual one.
  void set_strangers(Span<Strangers> all);
  int places() const { return library.places(); }
  bool upright() const { return extractor > 1; }

  Container file;
  Span<uint8_t> checksum;  // which tells one model from another
  int extractor = 0;
  std::vector<std::string> names, info;
  std::vector<std::pair<int, int>> twins;
  Settings settings;

  Projection projection;
  References references;  // without the chosen ones, if the trees have no weight
  Forest forest;          // empty then
  Signatures signatures;
  Span<float> baselines;
  Span<int32_t> place_signatures;
  std::vector<double> signature_scales;
  std::vector<std::shared_ptr<const SignatureIndex>> indexes;  // trained, and then taught
  Tree background{};
  Library library;
  Span<Strangers> strangers;  // [places], or none
  float usual_stranger = NAN;
  std::shared_ptr<const Scorer> scorer;
  Network network;  // or none
  Marks marks;
  Links links;

 private:
  Fault read_manifest();
  const char* read_arrays();
  const char* read_decision();
  const char* read_cells();
  std::vector<int16_t> reordered_signatures_;  // format 1 has each word's parts together
};

}  // namespace placeprint
