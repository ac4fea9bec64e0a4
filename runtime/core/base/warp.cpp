#include "base/warp.h"

#include <cmath>

#include "base/least_squares.h"

namespace placeprint {
namespace {

constexpr double kUnit = 100;  // pixels; keeps the equations well scaled
constexpr double kPoseWeight =
    0.01;  // a match's scale and angle weigh as much as a point 10 pixels away
constexpr double kFlatWeight = 0.05;  // regularizes the perspective terms towards 0

// Not mirrored, not squeezed past about 4 to 1, and not seen from nearly edge on.
bool plausible(const double* p) {
  const double area = p[0] * p[4] - p[1] * p[3];
  const double squares = p[0] * p[0] + p[1] * p[1] + p[3] * p[3] + p[4] * p[4];
  return area > 1e-3 && squares < 4.25 * area && std::fabs(p[6]) + std::fabs(p[7]) < 0.5;
}

double cofactor(const float* h, int row, int column) {
  const auto at = [&](int down, int across) {
    return double{h[(row + down) % 3 * 3 + (column + across) % 3]};
  };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

double determinant(const float* h) {
  return h[0] * cofactor(h, 0, 0) + h[1] * cofactor(h, 0, 1) + h[2] * cofactor(h, 0, 2);
}

}  // namespace

float Warp::volume() const { return static_cast<float>(determinant(h)); }

Warp Warp::inverse() const {
  const double volume = determinant(h);
  if (!(std::fabs(volume) > 1e-20)) return plain(0, 0, 0, 0);
  Warp back;
  for (int i = 0; i < 9; ++i) back.h[i] = static_cast<float>(cofactor(h, i % 3, i / 3) / volume);
  return back;
}

Warp Warp::with_unit_depth(pp_point at) const {
  Warp same = *this;
  for (float& value : same.h) value /= depth(at.x, at.y);
  return same;
}

Warp Warp::operator*(const Warp& first) const {
  Warp both{};
  for (int i = 0; i < 9; ++i)
    for (int k = 0; k < 3; ++k) both.h[i] += h[i / 3 * 3 + k] * first.h[3 * k + i % 3];
  return both;
}

Warp Warp::resizing(int from_width, int from_height, int to_width, int to_height) {
  const float x = static_cast<float>(to_width) / static_cast<float>(from_width);
  const float y = static_cast<float>(to_height) / static_cast<float>(from_height);
  return plain(x, (x - 1) / 2, y, (y - 1) / 2);
}

bool fit_warp(const Matches& m, const std::vector<int32_t>& chosen, bool perspective, Warp& warp) {
  if (chosen.empty()) return false;
  double x0 = 0, y0 = 0, u0 = 0, v0 = 0;
  for (const int i : chosen) x0 += m.from_x[i], y0 += m.from_y[i], u0 += m.to_x[i], v0 += m.to_y[i];
  const double count = static_cast<double>(chosen.size());
  x0 /= count, y0 /= count, u0 /= count, v0 /= count;

  // A match gives two equations: (x, y, 1, 0, 0, 0, -xu, -yu) for u, and the like for v. Their
  // normal equations hold only the products of (x, y, 1) with itself, times these four factors.
  enum { kOne, kU, kV, kSquares, kFactors };
  double sums[6][kFactors] = {}, turn_cos = 0, turn_sin = 0;
  for (const int i : chosen) {
    const double x = (m.from_x[i] - x0) * (1 / kUnit), y = (m.from_y[i] - y0) * (1 / kUnit);
    const double u = (m.to_x[i] - u0) * (1 / kUnit), v = (m.to_y[i] - v0) * (1 / kUnit);
    const double products[6] = {x * x, x * y, y * y, x, y, 1};
    const double factors[kFactors] = {1, u, v, u * u + v * v};
    for (int j = 0; j < 6; ++j)
      for (int k = 0; k < kFactors; ++k) sums[j][k] += products[j] * factors[k];
    turn_cos += m.zoom[i] * m.turn_cos[i], turn_sin += m.zoom[i] * m.turn_sin[i];
  }
  constexpr int kProduct[3][3] = {{0, 1, 3}, {1, 2, 4}, {3, 4, 5}};
  LeastSquares equations{perspective ? 8 : 6};
  auto& rows = equations.rows;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) rows[i][j] = rows[3 + i][3 + j] = sums[kProduct[i][j]][kOne];
    rows[i][8] = sums[kProduct[i][2]][kU], rows[3 + i][8] = sums[kProduct[i][2]][kV];
    for (int j = 0; j < 2; ++j) {
      const double* sum = sums[kProduct[i][j]];
      rows[i][6 + j] = rows[6 + j][i] = -sum[kU];
      rows[3 + i][6 + j] = rows[6 + j][3 + i] = -sum[kV];
      rows[6 + j][6 + i] = i < 2 ? sum[kSquares] : -sum[kSquares];
    }
  }
  const double c = turn_cos / count, s = turn_sin / count, weight = count * kPoseWeight;
  equations.pull(0, c, weight), equations.pull(1, -s, weight);
  equations.pull(3, s, weight), equations.pull(4, c, weight);
  if (perspective) equations.pull(6, 0, kFlatWeight), equations.pull(7, 0, kFlatWeight);
  double p[8] = {};
  if (!equations.solve(p) || !plausible(p)) return false;

  // Undo the shifts and the unit.
  const double g = p[6] / kUnit, h = p[7] / kUnit, w = 1 - g * x0 - h * y0;
  const double full[9] = {p[0] + u0 * g,
                          p[1] + u0 * h,
                          p[2] * kUnit - p[0] * x0 - p[1] * y0 + u0 * w,
                          p[3] + v0 * g,
                          p[4] + v0 * h,
                          p[5] * kUnit - p[3] * x0 - p[4] * y0 + v0 * w,
                          g,
                          h,
                          w};
  for (int i = 0; i < 9; ++i) warp.h[i] = static_cast<float>(full[i]);
  return true;
}

}  // namespace placeprint
