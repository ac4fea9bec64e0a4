#include "features/print.h"

#include <algorithm>
#include <array>

namespace placeprint {
namespace {

constexpr int kTones = 64;
constexpr int kLeastContrast = 20;   // in those tones
constexpr float kLeastFlat = 0.66f;  // the share of the pixels that are ink or paper
// Changes between ink and paper, along a row and along a column.
constexpr float kLeastCrossings = 1.2f;

int tone_at(const Plane& picture, int x, int y) { return picture.row(y)[x] >> (kPixelBits + 2); }

bool is_print(const Plane& picture, int left, int top, int right, int bottom) {
  std::array<int, kTones + 1> below{};
  for (int y = top; y < bottom; y += 2)
    for (int x = left; x < right; x += 2) ++below[tone_at(picture, x, y) + 1];
  for (int tone = 0; tone < kTones; ++tone) below[tone + 1] += below[tone];
  const int count = below[kTones];
  const auto quantile = [&](int rank) {
    return static_cast<int>(std::upper_bound(below.begin(), below.end(), rank) - below.begin()) - 1;
  };
  const int dark = quantile(count / 25), light = quantile(count - 1 - count / 25),
            near = (light - dark) / 8;
  if (light - dark < kLeastContrast) return false;
  const int flat = below[dark + near + 1] + count - below[light - near];
  if (static_cast<float>(flat) < kLeastFlat * static_cast<float>(count)) return false;

  // A QR code has large cells, so it gives fewer changes. Half as many will do if nearly all pixels
  // are ink or paper.
  const auto inked = [&](int x, int y) { return 2 * tone_at(picture, x, y) < dark + light; };
  int across = 0, down = 0;
  for (int y = top + 2; y < bottom; y += 2)
    for (int x = left + 2; x < right; x += 2)
      across += inked(x, y) != inked(x - 2, y), down += inked(x, y) != inked(x, y - 2);
  return static_cast<float>(std::min(across, down)) >=
         (6 * flat > 5 * count ? 0.5f : 1) * kLeastCrossings * 3 * PrintMap::kCell / 2;
}

}  // namespace

PrintMap::PrintMap(const Plane& picture)
    : columns((picture.width + kCell - 1) / kCell), rows((picture.height + kCell - 1) / kCell) {
  for (int y = 0; y < rows * kCell; y += kCell)
    for (int x = 0; x < columns * kCell; x += kCell)
      cells.push_back(is_print(picture, std::max(x - kCell, 0), std::max(y - kCell, 0),
                               std::min(x + 2 * kCell, picture.width),
                               std::min(y + 2 * kCell, picture.height)));
}

}  // namespace placeprint
