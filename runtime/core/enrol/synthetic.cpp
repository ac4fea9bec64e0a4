#include "enrol/synthetic.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

// Any run of this list is a fair spread, since a place with many photos takes few views of each.
constexpr Viewpoint kViewpoints[kTrainingViews] = {
    {0.62, 0, 0},  {0.9, 38, 0},  {0.9, -38, 0},  {0.42, 0, 0},   {1.3, 0, 0},
    {0.75, 0, 40}, {0.65, 56, 0}, {0.65, -56, 0}, {0.75, 0, -40}, {0.28, 0, 0}};
constexpr double kFocalLength = 1.2;  // in long sides of the picture
constexpr float kMargin = 8;          // pixels that a training view shows around the photo

uint32_t hash(uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  return static_cast<uint32_t>((value ^ value >> 27) * 0x94d049bb133111eb >> 32);
}

// Raises each tone, from 0 to 1, to a power in sixteenths. Square roots are exact everywhere.
void apply_gamma(const Plane& picture, int sixteenths) {
  int16_t tones[256];
  for (int tone = 0; tone < 256; ++tone) {
    const double root = std::sqrt(std::sqrt(std::sqrt(std::sqrt(tone / 255.0))));
    double value = 255 << kPixelBits;
    for (int i = 0; i < sixteenths; ++i) value *= root;
    tones[tone] = static_cast<int16_t>(value);
  }
  for (int16_t *at = picture.pixels, *end = picture.row(picture.height); at < end; ++at)
    *at = tones[(*at + (1 << (kPixelBits - 1))) >> kPixelBits & 255];
}

// Nearly Gaussian, by passes of three taps. The outermost pixels stay as they are.
void blur(const Plane& picture, double sigma) {
  const int passes = static_cast<int>(2 * sigma * sigma) + 1, width = picture.width;
  const int16_t weight = static_cast<int16_t>(sigma * sigma / (2 * passes) * 65536);
  const auto blend = [weight](int16_t before, int16_t own, int16_t after) {
    return static_cast<int16_t>(own +
                                (static_cast<int16_t>(before + after - 2 * own) * weight >> 16));
  };
  std::vector<int16_t> above(width), blended(width);
  for (int pass = 0; pass < passes; ++pass) {
    std::copy_n(picture.row(0), width, above.begin());
    for (int y = 1; y + 1 < picture.height; ++y) {
      int16_t* row = picture.row(y);
      const int16_t* below = picture.row(y + 1);
      for (int x = 0; x < width; ++x) blended[x] = blend(above[x], row[x], below[x]);
      std::copy_n(row, width, above.begin());
      for (int x = 1; x + 1 < width; ++x)
        row[x] = blend(blended[x - 1], blended[x], blended[x + 1]);
    }
  }
}

}  // namespace

// The three angles form a rotation vector, which Rodrigues' formula turns into a matrix.
Warp camera_move(int width, int height, const Viewpoint& from) {
  const double degrees =
      std::sqrt(from.pitch * from.pitch + from.yaw * from.yaw + from.roll * from.roll);
  const double unit = degrees > 0 ? 1 / degrees : 0, focal = kFocalLength * std::max(width, height);
  const double x = from.pitch * unit, y = from.yaw * unit, z = from.roll * unit;
  const double half = sine_series(degrees * kPi / 360), t = 2 * half * half;
  const double s = 2 * half * sine_series((180 - degrees) * kPi / 360), c = 1 - t;
  const auto f = [](double value) { return static_cast<float>(value); };
  const Warp turned{{f(t * x * x + c), f(t * x * y - s * z), 0, f(t * x * y + s * z),
                     f(t * y * y + c), 0, f((t * x * z - s * y) / focal),
                     f((t * y * z + s * x) / focal), 1}};
  return Warp::plain(f(from.zoom), f(width * (0.5 + from.shift_x)), f(from.zoom),
                     f(height * (0.5 + from.shift_y))) *
         turned * Warp::plain(1, f(-width / 2.0), 1, f(-height / 2.0));
}

// Each photo starts elsewhere in the list of viewpoints, so that several cover it between them.
ViewMaker::ViewMaker(const Kernels& kernels, const Frame& photo, const FramePlan& size,
                     uint64_t seed)
    : kernels_(kernels),
      photo_(photo),
      size_(size),
      state_(seed),
      next_view_(static_cast<int>(random_bits() % kTrainingViews)) {}

uint32_t ViewMaker::random_bits() { return hash(state_ += 0x9e3779b97f4a7c15); }

double ViewMaker::random() { return random_bits() / 2147483648.0 - 1; }

Frame ViewMaker::training_view() {
  const Viewpoint& near = kViewpoints[next_view_++ % kTrainingViews];
  return render({near.zoom * exponential(0.1 * random()), near.yaw + 8 * random(),
                 near.pitch + 8 * random(), 6 * random()},
                false);
}

// The zoom lies between 0.5 and 1.7.
Frame ViewMaker::careless_view() {
  return render({0.92 * exponential(0.61 * random()), 50 * random(), 25 * random(), 12 * random(),
                 0.3 * random(), 0.25 * random()},
                true);
}

Frame ViewMaker::render(const Viewpoint& viewpoint, bool cluttered) {
  const Warp move = camera_move(size_.width, size_.height, viewpoint);
  const float width = static_cast<float>(size_.width), height = static_cast<float>(size_.height);
  // Without clutter, only the part that shows the photo is worth drawing.
  float left = cluttered ? 0 : width, top = cluttered ? 0 : height;
  float right = width - left, bottom = height - top;
  for (const pp_point corner : {pp_point{0, 0}, {width, 0}, {width, height}, {0, height}}) {
    const pp_point at = move.apply(corner.x, corner.y);
    left = std::clamp(at.x - kMargin, 0.0f, left), right = std::clamp(at.x + kMargin, right, width);
    top = std::clamp(at.y - kMargin, 0.0f, top),
    bottom = std::clamp(at.y + kMargin, bottom, height);
  }
  to_photo = move.inverse() * Warp::plain(1, left, 1, top);

  // The photo is first shrunk by about as much as the move does, because warping alone would alias.
  const double ratio =
      std::min(1.0, 1.2 * move.slope(width / 2, height / 2).zoom() * width / photo_.width);
  const FramePlan small{std::max(static_cast<int>(photo_.width * ratio + 0.5), 2),
                        std::max(static_cast<int>(photo_.height * ratio + 0.5), 2), kMaxRows};
  kernels_.shrink(source_, photo_, small, {});
  kernels_.resample(
      canvas_, source_.picture,
      Warp::resizing(size_.width, size_.height, small.width, small.height) * to_photo,
      {std::max(static_cast<int>(right - left), 1), std::max(static_cast<int>(bottom - top), 1), 1},
      {});
  if (cluttered) add_clutter(canvas_.picture);
  return develop(canvas_.picture);
}

// Around the photo, grids of random greys at three scales are laid over each other.
void ViewMaker::add_clutter(const Plane& picture) {
  const uint64_t seed = random_bits();
  const float width = static_cast<float>(size_.width), height = static_cast<float>(size_.height);
  for (int y = 0; y < picture.height; ++y)
    for (int x = 0; x < picture.width; ++x) {
      const pp_point at = to_photo.apply(static_cast<float>(x), static_cast<float>(y));
      if (at.x > -1 && at.x < width && at.y > -1 && at.y < height) continue;
      const auto grey = [&](int across, int down) {
        return hash(seed << 32 |
                    static_cast<uint32_t>(across << 20 | y / down << 10 | x / across)) >>
               24;
      };
      picture.row(y)[x] = static_cast<int16_t>((grey(11, 13) + 3 * grey(29, 23) + 4 * grey(61, 71))
                                               << (kPixelBits - 3));
    }
}

// A random gamma of 0.55 to 1.8, a blur of 0.3 to 1.4 pixels, and noise of up to 3.5 grey levels.
Frame ViewMaker::develop(const Plane& picture) {
  apply_gamma(picture, static_cast<int>(16 * exponential(0.59 * random()) + 0.5));
  blur(picture, 0.85 + 0.55 * random());
  constexpr int kShifts = 1024;
  const int width = picture.width;
  const double strength = 1.75 * (1 + random()) * (1 << kPixelBits);
  std::vector<int16_t> noise(width + kShifts);
  for (int16_t& value : noise)
    value = static_cast<int16_t>(strength * random() + (1 << (kPixelBits - 1)));
  pixels_.resize(static_cast<size_t>(width) * picture.height);
  for (int y = 0; y < picture.height; ++y) {
    const int16_t *row = picture.row(y), *added = &noise[random_bits() % kShifts];
    uint8_t* out = &pixels_[static_cast<size_t>(y) * width];
    for (int x = 0; x < width; ++x)
      out[x] = static_cast<uint8_t>(
          std::clamp<int16_t>(static_cast<int16_t>(row[x] + added[x]) >> kPixelBits, 0, 255));
  }
  return {pixels_.data(), width, picture.height, 1, width, 1, 0};
}

}  // namespace placeprint
