// The core without Python, for the sanitizers and for other processors. It checks what it can by
// itself, and prints a digest of every kernel's output for each form, to be compared across builds.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "kernels.h"
#include "matching.h"
#include "summary.h"

using namespace placeprint;

#define REQUIRE(condition) \
  ((condition) ? void() : (std::printf("failed: %s\n", #condition), std::exit(1)))

namespace {

std::mt19937 engine;
uint64_t digest;

// The standard fixes the engine's output, but not that of its distributions.
int below(int limit) { return static_cast<int>(engine() % limit); }

template <typename T>
std::vector<T> random_values(size_t count, int low, int high) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(low + below(high - low + 1));
  return values;
}

template <typename T>
Span<T> span(const std::vector<T>& values) {
  return {values.data(), values.size()};
}

void absorb(const void* data, size_t size) {
  for (size_t i = 0; i < size; ++i)
    digest = (digest ^ static_cast<const uint8_t*>(data)[i]) * 1099511628211u;
}

template <typename T>
void absorb(const std::vector<T>& values) {
  absorb(values.data(), values.size() * sizeof(T));
}

void report(const Kernels& kernels, const char* stage) {
  std::printf("%s %s %016llx\n", kernels.name, stage, static_cast<unsigned long long>(digest));
  digest = 0;
}

constexpr int kWidth = 400, kHeight = 300;

std::vector<uint8_t> boxes() {
  std::vector<uint8_t> pixels(kWidth * kHeight, 128);
  for (int box = 0; box < 1500; ++box) {
    const int x = below(kWidth - 24), y = below(kHeight - 24), width = 3 + below(20),
              height = 3 + below(20), grey = below(256);
    for (int row = y; row < y + height; ++row) std::fill_n(&pixels[row * kWidth + x], width, grey);
  }
  return pixels;
}

void extract(const Kernels& kernels, Workspace& work, const Frame& frame, const FramePlan& plan,
             const Projection& projection) {
  REQUIRE(check(frame, plan) == nullptr);
  REQUIRE(kernels.shrink(work, frame, plan, {}) && kernels.detect(work, {}));
  describe_queries(kernels, work, projection, 320, {});
  for (int y = 0; y < plan.height; ++y) absorb(work.picture.row(y), plan.width * sizeof(int16_t));
  absorb(work.keypoints), absorb(work.descriptors);
  for (const Query& query : work.queries) absorb(query.weights, sizeof query.weights);
}

// Buffers of the exact size, so that the sanitizer sees any read past a frame's last pixel.
void odd_frames(const Kernels& kernels, const Projection& projection) {
  for (int trial = 0; trial < 150; ++trial) {
    const int width = 1 + below(90), height = 1 + below(70), channels = 1 + 2 * below(2),
              step = channels + below(4);
    const int pitch = width * step + below(9);
    const auto bytes =
        random_values<uint8_t>((height - 1) * pitch + (width - 1) * step + channels, 0, 255);
    Frame frame{bytes.data(), width, height, channels, pitch, step, channels == 3};
    if (below(2)) frame.pixels += (height - 1) * pitch, frame.row_stride = -pitch;
    if (below(2) && channels == 3) frame.pixels += 2, frame.channel_stride = -1;
    if (below(4) == 0) frame.pixels += (width - 1) * step, frame.pixel_stride = -step;
    Workspace work;
    extract(kernels, work, frame, {1 + below(100), 1 + below(100), 1 + below(16)}, projection);
  }
  report(kernels, "frames");
}

struct Place {
  std::vector<uint8_t> codes, photos;
  std::vector<int8_t> splits;
  std::vector<uint32_t> poses;
  std::vector<int32_t> blocks, photo_starts{0, 1};
  std::vector<int16_t> sizes{kWidth, kHeight};

  explicit Place(int count)
      : codes(random_values<uint8_t>(count * kBlockBytes, 0, 255)),
        photos(count * kBlock),
        splits(random_values<int8_t>(2 * count, 0, 47)),
        poses(count * kBlock),
        blocks{0, count} {
    for (uint32_t& pose : poses) pose = static_cast<uint32_t>(engine());
  }
  Library library() const {
    return {span(codes),  span(splits),       span(poses), span(photos),
            span(blocks), span(photo_starts), span(sizes)};
  }
  uint8_t& byte(int keypoint, int dimension) {
    return codes[keypoint / kBlock * kBlockBytes + dimension / 4 * 2 * kBlock +
                 keypoint % kBlock * 2 + dimension % 2];
  }
  int code(int keypoint, int dimension) {
    return byte(keypoint, dimension) >> (dimension & 2) * 2 & 15;
  }
};

Place place_of(const Workspace& work) {
  Place place(static_cast<int>(work.queries.size()) / kBlock);
  std::fill(place.codes.begin(), place.codes.end(), 0);
  for (int i = 0; i < static_cast<int>(place.poses.size()); ++i) {
    for (int d = 0; d < kDimensions; ++d)
      place.byte(i, d) |= std::clamp((work.queries[i].value(d) + 64) >> 3, 0, 15) << (d & 2) * 2;
    const Keypoint& k = work.keypoints[i];
    uint32_t scale = 0;
    for (float sigma = 0.52f; sigma < k.sigma; sigma *= 1.0905f) ++scale;
    place.poses[i] = static_cast<uint32_t>((k.x + 320.6f) / 1.25f) |
                     static_cast<uint32_t>((k.y + 320.6f) / 1.25f) << 10 | scale << 20 |
                     static_cast<uint32_t>(k.angle * 10.186f + 0.5f) << 26;
  }
  return place;
}

void tree_is_exhaustive(const Kernels& kernels, Workspace& work, Place& place) {
  const int count = static_cast<int>(work.queries.size());
  work.nearest.assign(count, -1);
  work.nearest_distance.assign(count, 32767);
  REQUIRE(kernels.search(work, place.library().tree(0), 0, count, kWholeTree, {}));
  for (int query = 0; query < count; query += 5) {
    std::vector<int> all(place.poses.size());
    for (int i = 0; i < static_cast<int>(all.size()); ++i) {
      for (int d = 0; d < kDimensions; ++d) {
        const int gap = work.queries[query].value(d) - (8 * place.code(i, d) - 60);
        all[i] += gap * gap;
      }
      all[i] /= 16;
    }
    REQUIRE(work.nearest[query] == std::min_element(all.begin(), all.end()) - all.begin());
    REQUIRE(work.nearest_distance[query] == all[work.nearest[query]]);
  }
}

void summarize(const Kernels& kernels, Workspace& work) {
  const auto codes = random_values<uint8_t>(12 * kBlockBytes, 0, 255);
  const auto edges = random_values<int16_t>(kEdges * 64, 2000, 6000);
  const References references{span(codes), span(edges), 128};
  REQUIRE(check(references) == nullptr && kernels.measure(work, references, 2, {}));
  std::vector<float> profiles(kProfileSize * 64);
  write_profiles(work, profiles.data());
  auto rows = random_values<int16_t>(21 * 128 * kWordParts, -32768, 32767);
  const int held = write_signature(work, references, rows.data());
  std::vector<int32_t> likeness(21);
  REQUIRE(kernels.compare(Signatures(span(rows), 128), rows.data(), likeness.data(), {}));
  REQUIRE(held > 0 && likeness[0] == held * 47 * 47 * 47);
  absorb(profiles), absorb(rows), absorb(likeness);
  report(kernels, "summary");
}

// Whatever passes the checks must be safe to use, however little sense it makes.
void wrong_libraries(const Kernels& kernels, Workspace& work) {
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    Place place(below(12));
    const int value = below(3) ? below(600) - 300 : static_cast<int>(engine());
    switch (below(8)) {
      case 0:
        place.blocks[below(2)] = value;
        break;
      case 1:
        place.photo_starts[below(2)] = value;
        break;
      case 2:
        place.splits.push_back(0);
        break;
      case 3:
        std::fill(place.splits.begin(), place.splits.end(), static_cast<int8_t>(value));
        break;
      case 4:
        std::fill(place.photos.begin(), place.photos.end(), static_cast<uint8_t>(value));
        break;
      case 5:
        place.sizes[0] = static_cast<int16_t>(value);
        break;
      default:
        break;
    }
    if (check(place.library()) != nullptr) {
      ++refused;
      continue;
    }
    Verdict verdict;
    std::fill(work.rival.begin(), work.rival.end(), static_cast<int16_t>(below(2) ? 9000 : value));
    REQUIRE(verify(kernels, work, place.library(), 0, 100, below(40), verdict, {}));
    absorb(&verdict, sizeof verdict);
  }
  REQUIRE(refused > 10 && refused < 50);
  report(kernels, "wrong-libraries");
}

void test(const Kernels& kernels) {
  engine.seed(1);
  const auto matrix = random_values<int16_t>(kDimensions * kSiftSize, -4000, 4000);
  std::vector<int32_t> offset(kDimensions);
  for (size_t i = 0; i < matrix.size(); ++i) offset[i / kSiftSize] += 36 * matrix[i];
  const Projection projection{span(matrix), span(offset)};
  odd_frames(kernels, projection);

  const std::vector<uint8_t> pixels = boxes();
  Workspace work;
  extract(kernels, work, {pixels.data(), kWidth, kHeight, 1, kWidth, 1, 0}, {kWidth, kHeight, 16},
          projection);
  Place place = place_of(work), background(4);
  // The same picture, turned a quarter and enlarged: its top left corner is now at the top right.
  extract(kernels, work, {&pixels[(kHeight - 1) * kWidth], kHeight, kWidth, 1, 1, -kWidth, 0},
          {360, 480, 16}, projection);
  report(kernels, "sift");
  tree_is_exhaustive(kernels, work, place);
  summarize(kernels, work);

  Verdict verdict;
  REQUIRE(check(place.library()) == nullptr);
  REQUIRE(find_rivals(kernels, work, background.library().tree(0), kMaxQueries, 20, {}));
  REQUIRE(verify(kernels, work, place.library(), 0, kMaxQueries, kWholeTree, verdict, {}));
  REQUIRE(work.inliers.size() > 100 && std::abs(verdict.outline[0] - 360) < 3 &&
          std::abs(verdict.outline[1]) < 3);
  absorb(&verdict, sizeof verdict), absorb(work.inliers);
  report(kernels, "geometry");

  const Stop late{[] { return 1.0; }, 0};
  REQUIRE(!verify(kernels, work, place.library(), 0, kMaxQueries, 20, verdict, late));
  wrong_libraries(kernels, work);
  REQUIRE(!kernels.detect(work, late));
}

}  // namespace

int main() {
  for (const Kernels* kernels : available_kernels()) test(*kernels);
}
