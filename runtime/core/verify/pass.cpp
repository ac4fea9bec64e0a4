#include "verify/pass.h"

#include <algorithm>
#include <cmath>

#include "features/queries.h"

namespace placeprint {
namespace {

constexpr float kAlike = 0.3f;  // the most by which a map may differ from a plain shift
constexpr float kEnlargement = 1.5f, kLeastScale = 0.4f;

}  // namespace

Crop Crop::part(int left, int top, int width, int height) const {
  Crop crop{frame, to_frame * Warp::plain(1, static_cast<float>(left), 1, static_cast<float>(top))};
  crop.frame.pixels += top * frame.row_stride + left * frame.pixel_stride;
  crop.frame.width = width, crop.frame.height = height;
  return crop;
}

Crop Crop::part(const Rung& rung) const {
  const int width = static_cast<int>(std::ceil(frame.width / rung.zoom));
  const int height = static_cast<int>(std::ceil(frame.height / rung.zoom));
  return part(static_cast<int>(rung.x * (frame.width - width)),
              static_cast<int>(rung.y * (frame.height - height)), width, height);
}

Warp Crop::from_picture(const FramePlan& picture) const {
  return to_frame * Warp::resizing(picture.width, picture.height, frame.width, frame.height);
}

std::optional<Guide> guide_for(const Crop& whole, const FramePlan& working,
                               const Warp& photo_to_frame, const int16_t* photo_size,
                               pp_point inliers) {
  const pp_point middle = photo_to_frame.inverse().apply(inliers.x, inliers.y);
  const Warp to_pixels = whole.to_frame.inverse() * photo_to_frame;
  const Slope own = to_pixels.slope(middle.x, middle.y);
  const float unit = static_cast<float>(working.width) / static_cast<float>(whole.frame.width);
  const float across = std::sqrt(own.xx * own.xx + own.yx * own.yx),
              down = std::sqrt(own.xy * own.xy + own.yy * own.yy);
  const float zoom = std::max(across, down);
  if (!(zoom > 1e-3f && zoom * unit < 1.5f)) return std::nullopt;
  const float skew = std::max(
      {std::fabs(own.xx - zoom), std::fabs(own.yy - zoom), std::fabs(own.xy), std::fabs(own.yx)});
  if (zoom * unit > 0.6f && skew < kAlike * zoom) return std::nullopt;

  const float width = static_cast<float>(whole.frame.width),
              height = static_cast<float>(whole.frame.height);
  float left = width, top = height, right = 0, bottom = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const float x = static_cast<float>(photo_size[0] * (corner % 2)),
                y = static_cast<float>(photo_size[1] * (corner / 2));
    if (!(to_pixels.depth(x, y) > 0.2f)) return std::nullopt;
    const pp_point at = to_pixels.apply(x, y);
    left = std::min(left, at.x - 2), right = std::max(right, at.x + 2);
    top = std::min(top, at.y - 2), bottom = std::max(bottom, at.y + 2);
  }
  left = std::max(left, 0.0f), top = std::max(top, 0.0f);
  right = std::min(right, width), bottom = std::min(bottom, height);
  if (!(std::min(right - left, bottom - top) >= 16 + std::max(right - left, bottom - top) / 8))
    return std::nullopt;

  const float side = static_cast<float>(std::max(working.width, working.height));
  const float scale = std::min(std::clamp(kEnlargement * zoom, kLeastScale, 1.0f),
                               side / std::max(photo_size[0], photo_size[1]));
  const FramePlan picture{static_cast<int>(photo_size[0] * scale) + 1,
                          static_cast<int>(photo_size[1] * scale) + 1, kMaxRows};
  return Guide{
      whole.part(static_cast<int>(left), static_cast<int>(top), static_cast<int>(right - left),
                 static_cast<int>(bottom - top)),
      picture,
      photo_to_frame * Warp::resizing(picture.width, picture.height, photo_size[0], photo_size[1])};
}

void Pass::share(const Pass& other) {
  work.forget_descriptors();
  work.picture = other.work.picture;
  work.octaves = other.work.octaves;
  work.chained = other.work.chained;
  work.first_octave = other.work.first_octave;
  work.extrema = other.work.extrema;
  progress = {other.progress.picture, other.progress.fine, 0};
  to_frame = other.to_frame;
}

void Pass::turn(const Aspect& aspect) {
  set_aspect(work, aspect);
  cues.passes = 0;
  nearest.clear();
  for (Searched& search : searches) search.place = -1, search.nearest.clear();
}

Searched* Pass::search_of(int place, int margin) {
  for (Searched& search : searches) {
    if (search.place < 0) search.place = place, search.margin = margin;
    if (search.place == place && search.margin == margin) return &search;
  }
  return nullptr;
}

}  // namespace placeprint
