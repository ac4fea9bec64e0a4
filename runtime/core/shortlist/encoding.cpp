#include "shortlist/encoding.h"

#include <algorithm>

namespace placeprint {

void write_profiles(const Workspace& work, float* profiles) {
  const size_t shares = work.tallies.size() / kProfileSize * kEdges;
  const int unit = (4096 << 12) / std::max(work.measured, 1);
  for (size_t i = 0; i < shares; ++i)
    profiles[i] = static_cast<float>(work.tallies[i] * unit >> 12);
  for (size_t i = shares; i < work.tallies.size(); ++i) profiles[i] = work.tallies[i];
}

int write_signature(const Workspace& work, const References& references, int16_t* signature) {
  int held = 0;
  for (int word = 0; word < references.words; ++word) {
    const int count = work.word_counts[word];
    uint64_t signs = 0;
    if (count > 0) {
      const int32_t* totals = &work.residuals[word * kDimensions];
      int8_t centre[kDimensions];
      read_codes(references.codes.data, word, centre);
      for (int i = 0; i < kDimensions; ++i)
        signs |= static_cast<uint64_t>(totals[i] > count * centre[i]) << i;
      signs |= uint64_t{1} << (kDimensions - 1);
      ++held;
    }
    for (int part = 0; part < kWordParts; ++part)
      signature[word * kWordParts + part] = static_cast<int16_t>(signs >> (16 * part));
  }
  return held;
}

}  // namespace placeprint
