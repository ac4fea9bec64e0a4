// Nearest neighbours in a kd-tree. All queries descend together, so each leaf is unpacked once and
// scanned as a block. Each query has an allowance: visiting the far side of a split uses up its
// distance from that split. So a stored keypoint is always found if its differences from the query,
// in the split dimensions, add up to no more than the allowance.

// The allowance, in tenths of the margin. It finds as many neighbours as allowing the whole margin
// at every split would, and visits fewer leaves.
constexpr int kAllowanceTenths = 13;

struct Descent {
  Workspace& work;
  const Tree& tree;
  const Stop& stop;

  void keep_nearest(int query, const I16* d, int first) const {
    const I16 lowest = min(min(d[0], d[1]), min(d[2], d[3]));
    if (!any(lowest < i16(work.nearest_distance[query]))) return;
    const int distance = least(lowest);
    const I16 best = i16(distance);
    const unsigned front = bits(d[0] == best) | bits(d[1] == best) << 16;
    const unsigned back = bits(d[2] == best) | bits(d[3] == best) << 16;
    work.nearest_distance[query] = static_cast<int16_t>(distance);
    work.nearest[query] = first + 32 * (front == 0) + first_lane(front != 0 ? front : back);
  }

  bool scan(int leaf_index, const Descending* route, int count) const {
    const int block = leaf_index * kLeafBlocks;
    const Leaf leaf(tree.codes + static_cast<size_t>(block) * kBlockBytes,
                    std::min(kLeafBlocks, tree.blocks - block));
    for (int n = 0; n < count; n += kQueriesAtOnce) {
      if (n % 1024 == 0 && stop.reached()) return false;
      const Query* queries[kQueriesAtOnce];
      for (int q = 0; q < kQueriesAtOnce; ++q)
        queries[q] = &work.queries[route[std::min(n + q, count - 1)].query()];
      I16 distances[kQueriesAtOnce][kLeafBlocks];
      leaf.distances(queries, distances);
      for (int q = 0; q < kQueriesAtOnce; ++q)
        keep_nearest(route[std::min(n + q, count - 1)].query(), distances[q], block * kBlock);
    }
    return true;
  }

  // `route` lists the queries that reach leaves [from, to). The space after it is free.
  bool visit(int from, int to, Descending* route, int count) const {
    if (count == 0) return true;
    if (to - from == 1) return scan(from, route, count);
    const int middle = (from + to) / 2;
    const int8_t* split = tree.splits + 2 * middle * kLeafBlocks;
    const int dimension = split[0], value = split[1];
    const Query* queries = work.queries.data();
    Descending* left = route + count;
    int going_left = 0, going_right = 0;
    for (int n = 0; n < count; ++n) {
      // Branch-free, since a branch here would be mispredicted half the time.
      const Descending one = route[n];
      const int gap = queries[one.query()].value(dimension) - value, below = gap & gap >> 31;
      const Descending leftwards = one.less(gap - below), rightwards = one.less(-below);
      left[going_left] = leftwards, route[going_right] = rightwards;
      going_left += leftwards.allowed(), going_right += rightwards.allowed();
    }
    return visit(from, middle, left, going_left) && visit(middle, to, route, going_right);
  }
};

bool search(Workspace& work, const Tree& tree, int first, int end, int margin, const Stop& stop) {
  constexpr int kMaxDepth = 16;  // of a tree of kMaxTreeBlocks, and one list more
  const int count = end - first;
  if (count <= 0 || tree.blocks == 0) return true;
  if (work.routes.size() < static_cast<size_t>(count) * kMaxDepth)
    work.routes.resize(static_cast<size_t>(count) * kMaxDepth);
  const int allowance =
      (margin * kAllowanceTenths + 5) / 10 * (margin < kWholeTree ? 1 : kMaxDepth);
  for (int n = 0; n < count; ++n) work.routes[n] = {allowance * kMaxQueries + first + n};
  const int leaves = (tree.blocks + kLeafBlocks - 1) / kLeafBlocks;
  return Descent{work, tree, stop}.visit(0, leaves, work.routes.data(), count);
}
