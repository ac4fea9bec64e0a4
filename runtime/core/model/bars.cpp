#include "model/bars.h"

#include <algorithm>
#include <cmath>

#include "model/traits.h"

namespace placeprint {
namespace {

constexpr double kUsualRarity = 0.6;
// Of the threshold, for a place that repeats nothing and for one that is all windows.
constexpr double kLeast = 0.85, kMost = 1.3;
// So many other places may truly show a part of this one, as its neighbours on a path do.
constexpr size_t kOverlaps = 2;
// Over what the next place gathers by chance, and the most that this makes of the threshold.
constexpr double kMargin = 1.6, kCap = 4;
// A mirror image is built as the place is. But a symmetric place matches it, so it has a cap.
constexpr double kUsualMirror = 7, kMostForMirror = 1.7;

}  // namespace

double own_bar(Span<uint8_t> traits, double threshold) {
  double total = 0;
  for (const uint8_t bits : traits) total += Traits{bits}.rarity();
  const double rarity =
      traits.size > 0 ? std::max(total / static_cast<double>(traits.size), 0.01) : kUsualRarity;
  return threshold * std::clamp(std::sqrt(kUsualRarity / rarity), kLeast, kMost);
}

double tried_bar(double bar, double mirrored) {
  return bar * std::clamp(std::sqrt(mirrored / kUsualMirror), 1.0, kMostForMirror);
}

double raised_bar(double bar, std::vector<double> gathered, double threshold) {
  if (gathered.size() <= kOverlaps) return bar;
  std::sort(gathered.rbegin(), gathered.rend());
  return std::max(bar, std::min(kMargin * gathered[kOverlaps], kCap * threshold));
}

}  // namespace placeprint
