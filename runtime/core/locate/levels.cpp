#include "locate/levels.h"

#include <algorithm>

namespace placeprint {
namespace {

constexpr int kLeastSide = 12, kBand = 32;
constexpr float kMargin = 0.14f;  // room for the place to move, as a share of its longer side
constexpr int kRows = 4;          // of a large frame, for each row of the picture

}  // namespace

bool Levels::build(const Kernels& kernels, const Plane& picture, const Warp& picture_to_frame,
                   const Stop& stop) {
  if (std::min(picture.width, picture.height) < kLeastSide) return false;
  to_frame = picture_to_frame, from_frame = to_frame.inverse();
  planes[0] = picture;
  int16_t* next = memory_.reserve(static_cast<size_t>(picture.stride / 2 + 16) * picture.height);
  for (count = 1; count < kMost; ++count) {
    const Plane& source = planes[count - 1];
    const Plane half{next, source.width / 2, source.height / 2, (source.width / 2 + 15) / 16 * 16};
    if (std::min(half.width, half.height) < kLeastSide) break;
    for (int y = 0; y < half.height; y += kBand) {
      if (stop.reached()) return false;
      const int rows = std::min(kBand, half.height - y);
      kernels.halve({source.row(2 * y), source.width, 2 * rows, source.stride},
                    {half.row(y), half.width, rows, half.stride});
    }
    planes[count] = half;
    next = half.row(half.height);
  }
  return true;
}

bool Levels::build_around(const Kernels& kernels, const Crop& whole, const Placement& place,
                          int side, const Stop& stop) {
  const Box frame = Box::of(whole.frame.width, whole.frame.height);
  Box box = place.reach(whole.to_frame.inverse(), frame);
  if (std::min(box.width(), box.height()) < kLeastSide) return false;
  box = box.grown(kMargin * std::max(box.width(), box.height()) + 8).within(frame);
  const int left = static_cast<int>(box.left + 0.5f), top = static_cast<int>(box.top + 0.5f);
  const int width = static_cast<int>(box.right + 0.5f) - left,
            height = static_cast<int>(box.bottom + 0.5f) - top;
  const int longer = std::max({width, height, side});
  const FramePlan plan{std::max(width * side / longer, 1), std::max(height * side / longer, 1),
                       kRows};
  const Crop crop = whole.part(left, top, width, height);
  return kernels.shrink(work_, crop.frame, plan, stop) &&
         build(kernels, work_.picture, crop.from_picture(plan), stop);
}

}  // namespace placeprint
