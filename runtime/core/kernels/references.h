// The one pass over the T x F distances, which feeds both the distance profiles (Chin and Suter,
// equations 1 to 3) and the residuals behind the signature.

constexpr int kBatch = 64;  // queries whose distances are held at once

void distances(const Query* all, int count, const uint8_t* codes, int stored, int16_t* out) {
  for (int first = 0; first < stored; first += kLeaf) {
    const Leaf leaf(codes + first / kBlock * kBlockBytes, kLeafBlocks);
    for (int n = 0; n < count; n += kQueriesAtOnce) {
      const Query* queries[kQueriesAtOnce];
      for (int q = 0; q < kQueriesAtOnce; ++q) queries[q] = all + std::min(n + q, count - 1);
      I16 found[kQueriesAtOnce][kLeafBlocks];
      leaf.distances(queries, found);
      for (int q = 0; q < kQueriesAtOnce && n + q < count; ++q)
        for (int b = 0; b < kLeafBlocks; ++b)
          store(out + (n + q) * stored + first + b * kBlock, found[q][b]);
    }
  }
}

inline void tally_distances(Workspace& work, const References& references, int count) {
  const int total = references.count(), chosen = references.chosen();
  for (int reference = 0; reference < chosen; reference += 16) {
    I16 edges[kEdges], tallies[kProfileSize];
    for (int k = 0; k < kEdges; ++k) edges[k] = load(&references.edges[k * chosen + reference]);
    for (int k = 0; k < kProfileSize; ++k) tallies[k] = load(&work.tallies[k * chosen + reference]);
    for (int n = 0; n < count; ++n) {
      const I16 distance = load(&work.distances[n * total + references.words + reference]);
      for (int k = 0; k < kEdges; ++k) tallies[k] = tallies[k] - (distance < edges[k]);
      tallies[kEdges] = min(tallies[kEdges], distance);
    }
    for (int k = 0; k < kProfileSize; ++k) store(&work.tallies[k * chosen + reference], tallies[k]);
  }
}

// The first position of the least of `count` distances.
inline int nearest_word(const int16_t* distances, int count) {
  I16 lowest = load(distances), position = i16(0);
  for (int i = 16; i < count; i += 16) {
    const I16 next = load(distances + i);
    position = max(position, (next < lowest) & i16(i));
    lowest = min(lowest, next);
  }
  static constexpr int16_t kLane[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const I16 others = i16(least(lowest)) < lowest;
  return least((position + load(kLane)) | (others & i16(0x7fff)));
}

inline void add_to_words(Workspace& work, const Query& query, int16_t* distances, int words,
                         int assignments) {
  int32_t values[kDimensions];
  for (int pair = 0; pair < kDimensions / 2; ++pair) {
    values[2 * pair] = query.weights[4 * pair];
    values[2 * pair + 1] = query.weights[4 * pair + 1];
  }
  for (int n = 0; n < assignments; ++n) {
    const int word = nearest_word(distances, words);
    distances[word] = 32767;
    ++work.word_counts[word];
    int32_t* total = &work.residuals[word * kDimensions];
    for (int i = 0; i < kDimensions; i += 8) store(total + i, load(total + i) + load(values + i));
  }
}

bool measure(Workspace& work, const References& references, int assignments, const Stop& stop) {
  const size_t total = references.count(), words = references.words, chosen = total - words;
  if (work.measured == 0 || work.tallies.size() != kProfileSize * chosen ||
      work.word_counts.size() != words) {
    work.measured = 0;
    work.tallies.assign(kEdges * chosen, 0);
    work.tallies.resize(kProfileSize * chosen, 32767);
    work.residuals.assign(words * kDimensions, 0);
    work.word_counts.assign(words, 0);
    work.distances.resize(kBatch * total);
  }
  while (const int count =
             std::min(kBatch, static_cast<int>(work.queries.size()) - work.measured)) {
    if (stop.reached()) return false;
    distances(&work.queries[work.measured], count, references.codes.data, references.count(),
              work.distances.data());
    tally_distances(work, references, count);
    for (int n = 0; words > 0 && n < count; ++n)
      add_to_words(work, work.queries[work.measured + n], &work.distances[n * total],
                   references.words, assignments);
    work.measured += count;
  }
  return true;
}
