#include "follow/overlay.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr int kCell = 4;  // pixels of the small picture
constexpr float kLevel = 1 << kPixelBits;
constexpr float kFaint = 6;  // grey levels across two pixels: such an edge counts half
// So many views must agree before anything is covered, and older ones than the second number fade.
constexpr int kLeastViews = 8, kRememberedViews = 48;
// A pixel is fixed if it has an edge in most views, which runs the same way in nearly all of them.
// A few views down a corridor can agree by chance, so until kSureViews the test is stricter.
constexpr float kLeastEdge = 0.5f, kMostScatter = 0.07f;
constexpr int kSureViews = 24;
constexpr int kLeastFixed = 3;  // pixels of a cell
// A cell beside a fixed one goes with it if it changes by less than this share of the middle's.
constexpr float kStill = 0.3f;
// The correlation of the gradients in the middle of two frames, under which they are two views.
constexpr float kAnotherView = 0.3f;
constexpr float kMostCovered = 0.75f;  // with more, the camera stands and things pass in front

// The cells of a frame's mask.
std::pair<int, int> grid_of(const Frame& frame) {
  const double zoom = static_cast<double>(Mask::kMostAcross) / std::max(frame.width, frame.height);
  return {std::max(static_cast<int>(frame.width * zoom + 0.5), 1),
          std::max(static_cast<int>(frame.height * zoom + 0.5), 1)};
}

// Calls `visit` with a cell and each of the eight around it.
template <typename Visit>
void each_near(int columns, int rows, int cell, Visit visit) {
  const int x = cell % columns, y = cell / columns;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, rows - 1); ++row)
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, columns - 1); ++column)
      visit(row * columns + column);
}

// Where a pixel lies among the centres of the cells along one side.
struct Between {
  int first, second;
  float share;

  Between(int pixel, int pixels, int cells) {
    const float at = std::max((pixel + 0.5f) * cells / pixels - 0.5f, 0.0f);
    first = static_cast<int>(at), second = std::min(first + 1, cells - 1), share = at - first;
  }
  float of(const float* values, int pitch = 1) const {
    return values[first * pitch] + share * (values[second * pitch] - values[first * pitch]);
  }
};

}  // namespace

// Only the middle is asked, since what is fixed lies around the border.
bool Overlay::moved_on(const Plane& picture) const {
  float both = 0, ours = 0, theirs = 0;
  for (int y = height_ / 4; y + 2 < height_ * 3 / 4; y += 2)
    for (int x = width_ / 4; x + 2 < width_ * 3 / 4; x += 2)
      for (const auto& [across, down] : {std::pair(2, 0), std::pair(0, 2)}) {
        const auto soft = [](int step) { return step / (std::abs(step) + kFaint * kLevel); };
        const float a = soft(picture.row(y + down)[x + across] - picture.row(y)[x]);
        const float b =
            soft(pixels_[(y + down) * width_ + x + across].last - pixels_[y * width_ + x].last);
        both += a * b, ours += a * a, theirs += b * b;
      }
  // A blank wall or the dark differs from frame to frame by its noise alone.
  const float blank = 0.04f * static_cast<float>(width_ * height_) / 8;
  return ours > blank && both < kAnotherView * std::sqrt(ours * theirs);
}

void Overlay::learn(const Frame& frame) {
  const auto [columns, rows] = grid_of(frame);
  if (columns * kCell != width_ || rows * kCell != height_) views_ = 0;
  width_ = columns * kCell, height_ = rows * kCell;
  kernels_.shrink(work_, frame, {width_, height_, kMaxRows}, {});
  const Plane& picture = work_.picture;
  if (views_ == 0) pixels_.assign(width_ * height_, {});
  if (views_ > 0 && !moved_on(picture)) return;

  views_ = std::min(views_ + 1, kRememberedViews);
  const float share = 1.0f / views_, change_share = views_ > 1 ? 1.0f / (views_ - 1) : 0;
  for (int y = 0; y < height_; ++y) {
    const int16_t *row = picture.row(y), *above = picture.row(std::max(y - 1, 0)),
                  *below = picture.row(std::min(y + 1, height_ - 1));
    for (int x = 0; x < width_; ++x) {
      Pixel& own = pixels_[y * width_ + x];
      const float across = row[std::min(x + 1, width_ - 1)] - row[std::max(x - 1, 0)],
                  down = below[x] - above[x];
      const float length = std::sqrt(across * across + down * down),
                  unit = 1 / (length + kFaint * kLevel);
      own.x += share * (across * unit - own.x), own.y += share * (down * unit - own.y);
      own.edge += share * (length * unit - own.edge);
      own.change += change_share * (std::abs(row[x] - own.last) / kLevel - own.change);
      own.last = row[x];
    }
  }
  // A mask from an earlier walk gives way only to a sure one.
  const bool inherited = !mask.covered.empty() && !learned_;
  if (views_ >= (inherited ? kSureViews : kLeastViews)) find_mask(), learned_ = true;
}

void Overlay::find_mask() {
  const int columns = width_ / kCell, rows = height_ / kCell, cells = columns * rows;
  std::vector<int> fixed(cells), found;
  std::vector<float> change(cells);
  const float agreement = 1 - kMostScatter * std::min(views_, kSureViews) / kSureViews;
  for (int y = 0; y < height_; ++y)
    for (int x = 0; x < width_; ++x) {
      const Pixel& own = pixels_[y * width_ + x];
      const float agreeing = agreement * own.edge;
      const int cell = y / kCell * columns + x / kCell;
      fixed[cell] += own.edge > kLeastEdge && own.x * own.x + own.y * own.y > agreeing * agreeing;
      change[cell] += own.change;
    }
  float usual = 0, counted = 0;
  for (int y = rows / 4; y <= rows * 3 / 4; ++y)
    for (int x = columns / 4; x <= columns * 3 / 4; ++x)
      usual += change[y * columns + x], ++counted;
  const float still = kStill * usual / counted;

  std::vector<uint8_t> reached(cells);
  for (int cell = 0; cell < cells; ++cell)
    if (fixed[cell] >= kLeastFixed) reached[cell] = 1, found.push_back(cell);
  mask = {columns, rows, std::vector<uint8_t>(cells)};
  for (size_t next = 0; next < found.size(); ++next)
    each_near(columns, rows, found[next], [&](int cell) {
      mask.covered[cell] = 1;
      if (!reached[cell] && change[cell] < still) reached[cell] = 1, found.push_back(cell);
    });
  const auto count = std::count(mask.covered.begin(), mask.covered.end(), 1);
  if (count == 0 || count > kMostCovered * cells) mask = {};
}

// Each cell's grey. A covered one takes the mean of those around it, from the outside in.
std::vector<float> Overlay::blend_of(const Plane& picture) const {
  constexpr int kSmoothings = 4;
  const int columns = mask.columns, rows = mask.rows, cells = columns * rows;
  std::vector<float> greys(cells);
  std::vector<uint8_t> known(cells), queued(cells);
  std::vector<int> order;
  for (int cell = 0; cell < cells; ++cell) {
    if (mask.covered[cell]) continue;
    for (int y = 1; y < 8; y += 2)
      for (int x = 1; x < 8; x += 2)
        greys[cell] +=
            picture.row((cell / columns * 8 + y) * picture.height /
                        (8 * rows))[(cell % columns * 8 + x) * picture.width / (8 * columns)] /
            16.0f;
    known[cell] = queued[cell] = 1, order.push_back(cell);
  }
  const size_t uncovered = order.size();
  for (size_t next = 0; next < order.size(); ++next)
    each_near(columns, rows, order[next], [&](int cell) {
      if (!std::exchange(queued[cell], 1)) order.push_back(cell);
    });
  for (int round = 0; round < kSmoothings; ++round)
    for (size_t next = uncovered; next < order.size(); ++next) {
      float total = 0, count = 0;
      each_near(columns, rows, order[next],
                [&](int cell) { total += greys[cell], count += known[cell]; });
      greys[order[next]] = total / count, known[order[next]] = 1;
    }
  return greys;
}

bool Overlay::hid(float across, float down) const {
  const auto cell = [](float share, int cells) {
    return static_cast<int>(std::clamp(share * cells, 0.0f, cells - 1.0f));
  };
  return !hidden_.empty() &&
         mask.covered[cell(down, mask.rows) * mask.columns + cell(across, mask.columns)];
}

Frame Overlay::hide(const Frame& frame, int side) {
  hidden_.clear();
  if (mask.covered.empty() || grid_of(frame) != std::pair(mask.columns, mask.rows)) return frame;
  const double zoom =
      std::min(static_cast<double>(side) / std::max(frame.width, frame.height), 1.0);
  const int width = std::max(static_cast<int>(frame.width * zoom + 0.5), 1),
            height = std::max(static_cast<int>(frame.height * zoom + 0.5), 1);
  kernels_.shrink(work_, frame, {width, height, kMaxRows}, {});
  const std::vector<float> greys = blend_of(work_.picture),
                           cover(mask.covered.begin(), mask.covered.end());
  std::vector<Between> across;
  for (int x = 0; x < width; ++x) across.emplace_back(x, width, mask.columns);
  hidden_.resize(static_cast<size_t>(width) * height);
  for (int y = 0; y < height; ++y) {
    const Between down(y, height, mask.rows);
    float row_greys[Mask::kMostAcross], row_cover[Mask::kMostAcross];
    for (int column = 0; column < mask.columns; ++column) {
      row_greys[column] = down.of(&greys[column], mask.columns);
      row_cover[column] = down.of(&cover[column], mask.columns);
    }
    const int16_t* row = work_.picture.row(y);
    uint8_t* out = &hidden_[static_cast<size_t>(y) * width];
    for (int x = 0; x < width; ++x) {
      float grey = row[x];
      if (const float share = across[x].of(row_cover); share > 0)
        grey += share * (across[x].of(row_greys) - grey);
      out[x] = static_cast<uint8_t>(std::clamp(grey / kLevel + 0.5f, 0.0f, 255.0f));
    }
  }
  return {hidden_.data(), width, height, 1, width, 1, 0};
}

}  // namespace placeprint
