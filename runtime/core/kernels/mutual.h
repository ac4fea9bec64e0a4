// Mutual nearest neighbours between a frame's cells and a photo's, by comparing all with all.

void mutual_nearest(Span<Query> all, const uint8_t* codes, int stored, CellMatch* matches) {
  const int count = static_cast<int>(all.size);
  I16 least_of_query[kFrameCells];
  std::fill_n(least_of_query, count, i16(INT16_MAX));
  for (int first = 0; first < stored; first += kLeaf) {
    const Leaf leaf(codes + first / kBlock * kBlockBytes, kLeafBlocks);
    I16 lowest[kLeafBlocks], nearest[kLeafBlocks];
    for (int b = 0; b < kLeafBlocks; ++b) lowest[b] = i16(INT16_MAX), nearest[b] = i16(0);
    for (int n = 0; n < count; n += kQueriesAtOnce) {
      const Query* queries[kQueriesAtOnce];
      for (int q = 0; q < kQueriesAtOnce; ++q) queries[q] = &all[std::min(n + q, count - 1)];
      I16 found[kQueriesAtOnce][kLeafBlocks];
      leaf.distances(queries, found);
      for (int q = 0; q < kQueriesAtOnce && n + q < count; ++q)
        for (int b = 0; b < kLeafBlocks; ++b) {
          nearest[b] = max(nearest[b], (found[q][b] < lowest[b]) & i16(n + q));
          lowest[b] = min(lowest[b], found[q][b]);
          least_of_query[n + q] = min(least_of_query[n + q], found[q][b]);
        }
    }
    int16_t distances[kLeaf], queries[kLeaf];
    for (int b = 0; b < kLeafBlocks; ++b)
      store(distances + b * kBlock, lowest[b]), store(queries + b * kBlock, nearest[b]);
    for (int i = 0; i < kLeaf; ++i) matches[first + i] = {queries[i], distances[i], false};
  }
  for (CellMatch* match = matches; match < matches + stored; ++match)
    match->mutual = !any(least_of_query[match->query] < i16(match->distance));
}
