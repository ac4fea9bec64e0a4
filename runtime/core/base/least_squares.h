// Small linear fits.
#pragma once

#include <cmath>

namespace placeprint {

// Normal equations for up to eight unknowns.
struct LeastSquares {
  int size;
  double rows[8][9] = {};

  void add(const double (&terms)[8], double target) {
    for (int i = 0; i < size; ++i) {
      if (terms[i] == 0) continue;
      for (int j = 0; j < size; ++j) rows[i][j] += terms[i] * terms[j];
      rows[i][8] += terms[i] * target;
    }
  }
  void pull(int unknown, double target, double weight) {
    rows[unknown][unknown] += weight;
    rows[unknown][8] += weight * target;
  }
  // The matrix is positive definite, so elimination needs no pivoting.
  bool solve(double* unknowns) {
    for (int i = 0; i < size; ++i) {
      if (!(rows[i][i] > 1e-9)) return false;
      for (int k = i + 1; k < size; ++k) {
        const double factor = rows[k][i] / rows[i][i];
        for (int j = i; j < 9; ++j) rows[k][j] -= factor * rows[i][j];
      }
    }
    for (int i = size - 1; i >= 0; --i) {
      double rest = rows[i][8];
      for (int j = i + 1; j < size; ++j) rest -= rows[i][j] * unknowns[j];
      unknowns[i] = rest / rows[i][i];
    }
    return true;
  }
  // The variance of one unknown, if each equation's target has a variance of 1. Infinite if the
  // equations do not determine it.
  double variance(int unknown) const {
    LeastSquares unit = *this;
    for (int i = 0; i < size; ++i) unit.rows[i][8] = i == unknown;
    double column[8];
    return unit.solve(column) ? column[unknown] : INFINITY;
  }
};

}  // namespace placeprint
