// Elementary functions for building tables at compile time. The C library's exp, sin and cos differ
// in their last bits between systems, and answers must not.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace placeprint {

constexpr double kPi = 3.14159265358979323846;
constexpr double kLn2 = 0.69314718055994530942;

constexpr double exponential(double x) {
  double sum = 1, term = 1;
  for (int i = 1; i < 14; ++i) sum += term *= x / 32 / i;
  for (int i = 0; i < 5; ++i) sum *= sum;
  return sum;
}

constexpr double gaussian(double x, double sigma) {
  return exponential(-x * x / (2 * sigma * sigma));
}

// 64 * log2(value), to within 6, read off the float's own bits.
inline int log_steps(float value) {
  int32_t pattern;
  std::memcpy(&pattern, &value, sizeof pattern);
  return (pattern >> 17) - 127 * 64;
}

// Angles are whole numbers of steps, turning from +x towards +y.
constexpr int kTurn = 512;
constexpr float kRadiansPerStep = static_cast<float>(2 * kPi / kTurn);

// For `x` from -pi to pi.
constexpr double sine_series(double x) {
  double sum = x, term = x;
  for (int i = 3; i < 24; i += 2) sum += term *= -x * x / (i * (i - 1));
  return sum;
}

inline constexpr std::array<float, kTurn> kSines = [] {
  std::array<float, kTurn> table{};
  for (int step = 0; step < kTurn; ++step) {
    const double x = 2 * kPi * (step < kTurn / 2 ? step : step - kTurn) / kTurn;
    table[step] = static_cast<float>(sine_series(x));
  }
  return table;
}();

inline float sine(int steps) { return kSines[steps & (kTurn - 1)]; }
inline float cosine(int steps) { return sine(steps + kTurn / 4); }

// 2^(i / 24): 24 steps make both SIFT's thirds and the library's eighths of an octave whole.
constexpr int kOctaveSteps = 24;
inline constexpr std::array<float, 8 * kOctaveSteps> kPowersOfTwo = [] {
  std::array<float, 8 * kOctaveSteps> table{};
  for (int i = 0; i < 8 * kOctaveSteps; ++i)
    table[i] = static_cast<float>(exponential(kLn2 * i / kOctaveSteps));
  return table;
}();

}  // namespace placeprint
