// Geometric verification. One match gives a whole similarity from its position, scale and angle.
// The best supported few are refined to affine maps and, given enough inliers, to homographies.

constexpr int kSeeds = 32;
constexpr int kRefined = 3;
constexpr size_t kPerspectiveInliers = 8;
constexpr float kTolerance = 0.03f;  // of the frame's long side: wide, since places have depth
constexpr float kSeedDrift = 0.25f;  // the error of a seed's similarity, per pixel from the seed
constexpr float kLeastAlignment = 0.8f;  // the squared cosine of 27 degrees
constexpr float kZoomTolerance = 2.5f;   // the square of 1.6
constexpr int kGrid = 160;  // cells along the frame's long side: one inlier counts in each

// Whether a match's own zoom and turn agree with a map's: 1 or 0. (cos, sin) is the map's turn
// times its zoom.
inline F32 pose_agrees(const Matches& m, int i, F32 cos, F32 sin) {
  const F32 zero = f32(0), squared = cos * cos + sin * sin, own = load(&m.zoom[i]);
  const F32 aligned = max(cos * load(&m.turn_cos[i]) + sin * load(&m.turn_sin[i]), zero);
  const F32 turned = if_less(squared * f32(kLeastAlignment), aligned * aligned, f32(1), zero);
  const F32 limit = f32(kZoomTolerance);
  return if_less(own * own, squared * limit, if_less(squared, own * own * limit, turned, zero),
                 zero);
}

inline F32 in_photo(const Matches& m, int i, float photo) {
  return if_less(abs(load(&m.photo[i]) - f32(photo)), f32(0.5f), load(&m.weight[i]), f32(0));
}

// Fills `support` with each match's weight under the similarity transform of one match, the seed,
// and returns the sum. The tolerance grows with the distance from the seed, as the error from its
// scale and angle does.
inline float support_seed(Workspace& work, int seed, float tolerance) {
  const Matches& m = work.matches;
  const F32 cos = f32(m.zoom[seed] * m.turn_cos[seed]), sin = f32(m.zoom[seed] * m.turn_sin[seed]);
  F32 total = f32(0);
  for (int i = 0; i < m.count; i += 8) {
    const F32 x = load(&m.from_x[i]) - f32(m.from_x[seed]),
              y = load(&m.from_y[i]) - f32(m.from_y[seed]);
    const F32 u = cos * x - sin * y, v = sin * x + cos * y;
    const F32 du = load(&m.to_x[i]) - f32(m.to_x[seed]) - u,
              dv = load(&m.to_y[i]) - f32(m.to_y[seed]) - v;
    const F32 allowed = f32(tolerance * tolerance) + (u * u + v * v) * f32(kSeedDrift * kSeedDrift);
    const F32 worth = max(f32(1) - (du * du + dv * dv) / allowed, f32(0)) *
                      in_photo(m, i, m.photo[seed]) * pose_agrees(m, i, cos, sin);
    store(&work.support[i], worth);
    total = total + worth;
  }
  return sum(total);
}

// The same under a fitted map, where a match counts less the further off it lands.
inline void support_warp(Workspace& work, const Warp& warp, float photo, float tolerance) {
  const Matches& m = work.matches;
  F32 h[9];
  for (int i = 0; i < 9; ++i) h[i] = f32(warp.h[i]);
  const F32 zero = f32(0), nearest = f32(0.2f), inverse_area = f32(1 / (tolerance * tolerance));
  for (int i = 0; i < m.count; i += 8) {
    const F32 x = load(&m.from_x[i]), y = load(&m.from_y[i]), depth = h[6] * x + h[7] * y + h[8];
    const F32 inverse = f32(1) / max(depth, nearest), half = inverse * f32(0.5f);
    const F32 u = (h[0] * x + h[1] * y + h[2]) * inverse,
              v = (h[3] * x + h[4] * y + h[5]) * inverse;
    const F32 cos = (h[0] - u * h[6] + h[4] - v * h[7]) * half;
    const F32 sin = (h[3] - v * h[6] - h[1] + u * h[7]) * half;
    const F32 du = load(&m.to_x[i]) - u, dv = load(&m.to_y[i]) - v;
    const F32 worth = max(f32(1) - (du * du + dv * dv) * inverse_area, zero) *
                      in_photo(m, i, photo) * pose_agrees(m, i, cos, sin);
    store(&work.support[i], if_less(nearest, depth, worth, zero));
  }
}

// Lists the supported matches in `trial`, with each stored keypoint and each position in the frame
// at most once, and returns their summed weight. Inliers that are close together count less, since
// they describe the same pixels.
inline float take_inliers(Workspace& work, float side) {
  const Matches& m = work.matches;
  constexpr int kCoarse = 16;
  uint8_t* cell_taken = work.taken.data();
  uint8_t* keypoint_taken = cell_taken + kGrid * kGrid;
  uint8_t crowd[kCoarse * kCoarse] = {};
  const auto cell = [&](int i, int cells) {
    const float last = static_cast<float>(cells - 1), factor = static_cast<float>(cells) / side;
    return static_cast<int>(std::clamp(m.to_y[i] * factor, 0.0f, last)) * cells +
           static_cast<int>(std::clamp(m.to_x[i] * factor, 0.0f, last));
  };
  float total = 0;
  work.trial.clear();
  for (int i = 0; i < m.count; ++i) {
    if (!(work.support[i] > 0) || keypoint_taken[m.keypoint[i]] || cell_taken[cell(i, kGrid)])
      continue;
    keypoint_taken[m.keypoint[i]] = cell_taken[cell(i, kGrid)] = 1;
    work.trial.push_back(i);
    total += work.support[i] / (1 + static_cast<float>(crowd[cell(i, kCoarse)]++));
  }
  for (const int i : work.trial) keypoint_taken[m.keypoint[i]] = cell_taken[cell(i, kGrid)] = 0;
  return total;
}

// Refines one seed, and replaces `best` and the workspace's kept inliers if it does better.
inline void refine_seed(Workspace& work, int seed, float side, float tolerance, Fit& best) {
  const Matches& m = work.matches;
  support_seed(work, seed, tolerance);
  take_inliers(work, side);
  Warp warp{}, affine{};
  float previous = 0;
  for (int round = 0; round < 6; ++round) {
    const bool perspective = round > 1 && work.trial.size() >= kPerspectiveInliers;
    if (!fit_warp(m, work.trial, perspective, warp)) return;
    if (!perspective) affine = warp;
    support_warp(work, warp, m.photo[seed], round == 0 ? 2 * tolerance : tolerance);
    const float evidence = take_inliers(work, side);
    if (round == 0) continue;
    if (evidence > best.evidence) {
      best = {evidence, static_cast<int>(m.photo[seed]), warp, affine};
      work.kept = work.trial;
    }
    if (evidence <= previous * 1.05f) return;
    previous = evidence;
  }
}

bool fit(Workspace& work, int keypoints, Fit& best, const Stop& stop) {
  const Matches& m = work.matches;
  const float side = static_cast<float>(std::max({work.picture.width, work.picture.height, 1}));
  const float tolerance = kTolerance * side;
  work.support.resize(m.weight.size());
  work.taken.resize(std::max<size_t>(work.taken.size(), kGrid * kGrid + keypoints));

  // Matches come best first.
  const int seeds = std::min(m.count, kSeeds);
  float supports[kSeeds];
  for (int seed = 0; seed < seeds; ++seed) {
    if (seed % 16 == 0 && stop.reached()) return false;
    supports[seed] = support_seed(work, seed, tolerance);
  }
  best = {};
  work.kept.clear();
  for (int n = 0; n < std::min(seeds, kRefined); ++n) {
    if (stop.reached()) return false;
    const int seed = static_cast<int>(std::max_element(supports, supports + seeds) - supports);
    if (supports[seed] <= 0.5f * best.evidence) break;
    supports[seed] = 0;
    refine_seed(work, seed, side, tolerance, best);
    // A seed that is an inlier of the best map so far would only lead to that map again.
    for (const int i : work.trial)
      if (i < seeds) supports[i] = 0;
  }
  return true;
}
