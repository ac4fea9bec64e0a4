// The core without Python, for the sanitizers and for other processors. It checks what it can by
// itself, and prints a digest of every kernel's output for each form, to be compared across builds.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "data/signatures.h"
#include "features/queries.h"
#include "kernels/kernels.h"
#include "shortlist/encoding.h"
#include "verify/matching.h"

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
             const Projection& projection, Octaves first = Octaves::kChained) {
  REQUIRE(check(frame, plan) == nullptr);
  REQUIRE(kernels.shrink(work, frame, plan, {}) && kernels.detect(work, first, {}));
  set_aspect(work, {first == Octaves::kChained ? Aspect::kOwnAngle : below(kTurn / 4)});
  if (first == Octaves::kCoarse) {
    describe_queries(kernels, work, projection, 20, {});
    REQUIRE(kernels.detect(work, Octaves::kFinest, {}));
  }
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
    extract(kernels, work, frame, {1 + below(100), 1 + below(100), 1 + below(16)}, projection,
            trial % 2 ? Octaves::kChained : Octaves::kCoarse);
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
    return {span_of(codes),  span_of(splits),       span_of(poses), span_of(photos),
            span_of(blocks), span_of(photo_starts), span_of(sizes)};
  }
};

Place place_of(const Workspace& work) {
  Place place(static_cast<int>(work.queries.size()) / kBlock);
  std::fill(place.codes.begin(), place.codes.end(), 0);
  for (int i = 0; i < static_cast<int>(place.poses.size()); ++i) {
    int8_t projected[kDimensions];
    for (int d = 0; d < kDimensions; ++d)
      projected[d] = static_cast<int8_t>(work.queries[i].value(d));
    write_codes(projected, place.codes.data(), i);
    place.poses[i] = Pose::of(work.keypoints[i]).bits;
  }
  return place;
}

void tree_is_exhaustive(const Kernels& kernels, Workspace& work, Place& place) {
  const int count = static_cast<int>(work.queries.size());
  work.nearest.assign(count, -1);
  work.nearest_distance.assign(count, 32767);
  REQUIRE(kernels.search(work, place.library()[0].tree, 0, count, kWholeTree, {}));
  for (int query = 0; query < count; query += 5) {
    std::vector<int> all(place.poses.size());
    for (int i = 0; i < static_cast<int>(all.size()); ++i) {
      int8_t stored[kDimensions];
      read_codes(place.codes.data(), i, stored);
      for (int d = 0; d < kDimensions; ++d) {
        const int gap = work.queries[query].value(d) - stored[d];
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
  const References references{span_of(codes), span_of(edges), 128};
  REQUIRE(check(references) == nullptr && kernels.measure(work, references, 2, {}));
  std::vector<float> profiles(kProfileSize * 64);
  write_profiles(work, profiles.data());
  auto rows = random_values<int16_t>(21 * 128 * kWordParts, -32768, 32767);
  const int held = write_signature(work, references, rows.data());
  const std::vector<int16_t> lanes = signatures_by_part(span_of(rows), 128);
  const Signatures signatures{span_of(lanes), 21, 128};
  std::vector<int32_t> similarity;
  for (int i = 0; i < signatures.count; ++i)
    similarity.push_back(kernels.compare(signatures[0], signatures[i], 128));
  const auto many = random_values<int16_t>(2050 * 64 * kWordParts, -32768, 32767);
  const Signatures indexed{span_of(many), 2050, 64};
  const SignatureIndex index = index_of(indexed, 0);
  std::vector<int16_t> rough(index.pitch);
  REQUIRE(kernels.sift_index(index, indexed[2049], 64, rough.data(), {}));
  REQUIRE(std::max_element(rough.begin(), rough.end()) - rough.begin() == 2049);
  absorb(rough);
  REQUIRE(held > 0 && similarity[0] == held * 47 * 47 * 47);
  absorb(profiles), absorb(rows), absorb(similarity);
  report(kernels, "summary");
}

// Patches and views that lie partly or wholly outside the picture.
void patches(const Kernels& kernels, const Workspace& work) {
  const auto within = [](int reach) { return static_cast<float>(below(32 * reach)) / 16 - reach; };
  for (int trial = 0; trial < 300; ++trial) {
    uint8_t descriptor[kSiftSize];
    kernels.describe_patch(
        work, {within(600), within(600), within(9), within(9), within(9), within(9)}, descriptor);
    absorb(descriptor, sizeof descriptor);
  }
  for (int trial = 0; trial < 20; ++trial) {
    Workspace view;
    const Warp warp{{within(2), within(2), within(400), within(2), within(2), within(400),
                     within(1) / 500, within(1) / 500, 1}};
    const FramePlan plan{1 + below(90), 1 + below(90), 1};
    REQUIRE(kernels.resample(view, work.picture, warp, plan, {}));
    for (int y = 0; y < plan.height; ++y) absorb(view.picture.row(y), plan.width * sizeof(int16_t));
  }
  report(kernels, "patches");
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
    Fit fit;
    std::fill(work.rival.begin(), work.rival.end(), static_cast<int16_t>(below(2) ? 9000 : value));
    REQUIRE(match_place(kernels, work, place.library()[0], 100, below(40), fit, {}));
    absorb(&fit, sizeof fit);
  }
  REQUIRE(refused > 10 && refused < 50);
  report(kernels, "wrong-libraries");
}

void test(const Kernels& kernels) {
  engine.seed(1);
  const auto matrix = random_values<int16_t>(kDimensions * kSiftSize, -4000, 4000);
  std::vector<int32_t> offset(kDimensions);
  for (size_t i = 0; i < matrix.size(); ++i) offset[i / kSiftSize] += 36 * matrix[i];
  const Projection projection{span_of(matrix), span_of(offset)};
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

  Fit fit;
  REQUIRE(check(place.library()) == nullptr);
  REQUIRE(find_rivals(kernels, work, background.library()[0].tree, kMaxQueries, 20, {}));
  REQUIRE(match_place(kernels, work, place.library()[0], kMaxQueries, kWholeTree, fit, {}));
  pp_point corners[4];
  outline_of(place.library()[0], fit, corners);
  REQUIRE(work.kept.size() > 100 && std::abs(corners[0].x - 360) < 3 && std::abs(corners[0].y) < 3);
  absorb(&fit, sizeof fit), absorb(work.kept);
  report(kernels, "geometry");
  patches(kernels, work);

  const Stop late{[](void*) { return 1.0; }, nullptr, 0};
  REQUIRE(!match_place(kernels, work, place.library()[0], kMaxQueries, 20, fit, late));
  wrong_libraries(kernels, work);
  REQUIRE(!kernels.detect(work, Octaves::kChained, late));
}

}  // namespace

int main() {
  for (const Kernels* kernels : available_kernels()) test(*kernels);
}
