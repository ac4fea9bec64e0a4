#include "locate/correction.h"

#include <algorithm>
#include <cmath>

#include "base/least_squares.h"

namespace placeprint {
namespace {

constexpr Warp kUnchanged{{1, 0, 0, 0, 1, 0, 0, 0, 1}};
constexpr float kHalfWorth = 3;  // the squared error at which a tie counts half

}  // namespace

float Tie::error(const Warp& warp) const {
  const pp_point at = warp.apply(from.x, from.y);
  const float x = at.x - to.x, y = at.y - to.y;
  return xx * x * x + 2 * xy * x * y + yy * y * y;
}

// Reweighted least squares under Geman and McClure's loss, which narrows from round to round.
Warp correction_for(const std::vector<Tie>& ties, float give, float slack) {
  if (ties.empty()) return kUnchanged;
  const float count = static_cast<float>(ties.size());
  float x0 = 0, y0 = 0, squares = 0;
  for (const Tie& tie : ties) x0 += tie.from.x / count, y0 += tie.from.y / count;
  for (const Tie& tie : ties)
    squares += (tie.from.x - x0) * (tie.from.x - x0) + (tie.from.y - y0) * (tie.from.y - y0);
  const float spread = std::sqrt(squares / count) + 1, unit = 1 / spread;

  Warp warp = kUnchanged;
  for (bool last = false; !last; slack *= 0.5f) {
    last = slack <= 1;
    const float narrowing = 0.414f / (kHalfWorth * std::max(slack * slack, 1.0f));
    float sums[9][8] = {};
    for (const Tie& tie : ties) {
      const float root = 1 / (1 + narrowing * tie.error(warp)), worth = root * root;
      const float x = (tie.from.x - x0) * unit, y = (tie.from.y - y0) * unit;
      const float u = (tie.to.x - x0) * unit, v = (tie.to.y - y0) * unit;
      const float across[9] = {x, y, 1, 0, 0, 0, -x * u, -y * u, u - x};
      const float down[9] = {0, 0, 0, x, y, 1, -x * v, -y * v, v - y};
      float first[8], second[8];
      for (int j = 0; j < 8; ++j) {
        first[j] = worth * tie.xx * across[j] + worth * tie.xy * down[j];
        second[j] = worth * tie.xy * across[j] + worth * tie.yy * down[j];
      }
      for (int i = 0; i < 9; ++i)
        for (int j = 0; j < 8; ++j) sums[i][j] += across[i] * first[j] + down[i] * second[j];
    }
    LeastSquares equations{8};
    for (int j = 0; j < 8; ++j) {
      for (int i = 0; i < 9; ++i) equations.rows[j][i] = sums[i][j];
      const float usual = spread * (j == 2 || j == 5 ? 1 : j < 6 ? give : give / 3);
      equations.pull(j, 0, 1 / (usual * usual));
    }
    double p[8];
    if (!equations.solve(p)) break;
    Warp centred = kUnchanged;
    for (int i = 0; i < 8; ++i) centred.h[i] += static_cast<float>(p[i]);
    warp = Warp::plain(spread, x0, spread, y0) * centred *
           Warp::plain(unit, -x0 * unit, unit, -y0 * unit);
  }
  return warp;
}

Warp part_of(const Warp& correction, pp_point middle, float share) {
  const float unit = share / correction.depth(middle.x, middle.y);
  Warp part;
  for (int i = 0; i < 9; ++i) part.h[i] = (1 - share) * kUnchanged.h[i] + unit * correction.h[i];
  return part;
}

}  // namespace placeprint
