#include "taught/compression.h"

#include <algorithm>
#include <cmath>

#include "data/traits.h"

namespace placeprint {
namespace {

// Each coefficient's quantization step, for a descriptor of length 512. Coefficients of high
// frequency in both position and direction get a larger step: they are mostly noise, and
// projections give them little weight.
constexpr auto kSteps = [] {
  std::array<float, kSiftSize> steps{};
  for (int i = 0; i < kSiftSize; ++i) {
    const int row = i / 32, column = i / 8 % 4, direction = i % 8;
    const bool noise = direction >= 3 && direction <= 5 && (row * column > 0 || row + column >= 3);
    steps[i] = noise ? 54 : 18;
  }
  return steps;
}();
constexpr int kMostSteps = 63, kUnaryContexts = 32;

// The probability of a 0, in 4,096ths. It adapts to the bits that are coded with it.
struct Chance {
  uint16_t of_zero = 2048;

  void learn(int bit) {
    of_zero =
        static_cast<uint16_t>(bit ? of_zero - (of_zero >> 5) : of_zero + ((4096 - of_zero) >> 5));
  }
};

// The binary coder that Mahoney's lpaq uses: each bit narrows a range, whose settled leading bytes
// are the output. One function writes and reads, so the two cannot differ.
struct RangeCoder {
  std::vector<uint8_t>* output;  // or null, to read
  Span<uint8_t> input;
  size_t read = 0;
  uint32_t low = 0, high = UINT32_MAX, value = 0;

  void shift() {
    if (output != nullptr) output->push_back(static_cast<uint8_t>(low >> 24));
    value = value << 8 | (read < input.size ? input[read++] : 0);
    low <<= 8, high = high << 8 | 255;
  }
  // Each returns what it wrote or read.
  int bit(Chance& chance, int given) {
    const uint32_t middle =
        low + static_cast<uint32_t>(uint64_t{high - low} * chance.of_zero >> 12);
    const int bit = output != nullptr ? given : value > middle;
    low = bit ? middle + 1 : low, high = bit ? high : middle;
    chance.learn(bit);
    while ((low ^ high) >> 24 == 0) shift();
    return bit;
  }
  // Coded from the highest bit down, with the bits above as each bit's context.
  uint32_t number(Chance* chances, int bits, uint32_t given) {
    uint32_t node = 1;
    for (int i = bits; i-- > 0;) node = 2 * node + bit(chances[node], given >> i & 1);
    return node - (1 << bits);
  }
  // The magnitude in unary, and then the sign.
  int coefficient(Chance* chances, int given) {
    int steps = 0;
    while (steps < kMostSteps &&
           bit(chances[1 + std::min(steps, kUnaryContexts - 1)], std::abs(given) > steps))
      ++steps;
    return steps > 0 && bit(chances[0], given < 0) ? -steps : steps;
  }
};

// Orthonormal: a DCT-II over the 4 rows and the 4 columns of cells, and a Hartley transform over
// the 8 directions, which form a circle. A pass transforms the last axis, and makes it the first.
template <int kSize>
void transform_axis(float* values, bool inverse) {
  const auto basis = [](int k, int n) {
    if (kSize == 8) return (cosine(64 * k * n) + sine(64 * k * n)) * 0.35355339f;
    return k == 0 ? 0.5f : cosine(32 * k * (2 * n + 1)) * 0.70710678f;
  };
  float weights[kSize][kSize], out[kSiftSize];
  for (int from = 0; from < kSize; ++from)
    for (int to = 0; to < kSize; ++to)
      weights[from][to] = inverse ? basis(from, to) : basis(to, from);
  constexpr int kRuns = kSiftSize / kSize;
  for (int run = 0; run < kRuns; ++run) {
    float sums[kSize] = {};
    for (int from = 0; from < kSize; ++from)
      for (int to = 0; to < kSize; ++to) sums[to] += weights[from][to] * values[run * kSize + from];
    for (int to = 0; to < kSize; ++to) out[to * kRuns + run] = sums[to];
  }
  std::copy_n(out, kSiftSize, values);
}

void transform(float* values, bool inverse) {
  transform_axis<8>(values, inverse), transform_axis<4>(values, inverse);
  transform_axis<4>(values, inverse);
}

// A keypoint as it is coded.
struct Fields {
  uint32_t pose, sightings;  // the second with the bit for print
  int steps[kSiftSize];
};

struct KeypointCoder {
  RangeCoder coder;
  Chance x[1024]{}, y[1024]{}, sigma[64]{}, angle[64]{}, sightings[256]{};
  Chance steps[kSiftSize][1 + kUnaryContexts]{};

  void code(Fields& own) {
    uint32_t pose = coder.number(x, 10, own.pose);
    pose |= coder.number(y, 10, own.pose >> 10) << 10;
    pose |= coder.number(sigma, 6, own.pose >> 20) << 20;
    own.pose = pose | coder.number(angle, 6, own.pose >> 26) << 26;
    own.sightings = coder.number(sightings, 8, own.sightings);
    for (int i = 0; i < kSiftSize; ++i) own.steps[i] = coder.coefficient(steps[i], own.steps[i]);
  }
};

}  // namespace

std::vector<uint8_t> compress(const KeypointSet& set) {
  std::vector<uint8_t> bytes;
  KeypointCoder writer{{&bytes, {}}};
  for (size_t n = 0; n < set.size(); ++n) {
    const Sighted& point = set.points[n];
    Fields own{
        Pose::of(point.at).bits,
        static_cast<uint32_t>(std::min(point.sightings, 127) | (point.traits & Traits::kPrinted)),
        {}};
    float values[kSiftSize];
    std::copy_n(set.descriptor(n), kSiftSize, values);
    transform(values, false);
    for (int i = 0; i < kSiftSize; ++i)
      own.steps[i] = static_cast<int>(std::floor(values[i] / kSteps[i] + 0.5f));
    writer.code(own);
  }
  for (int i = 0; i < 4; ++i) writer.coder.shift();
  bytes.resize(std::max(bytes.size(), kLeastKeypointBytes * set.size()));
  return bytes;
}

KeypointSet decompress(Span<uint8_t> bytes, size_t count) {
  KeypointCoder reader{{nullptr, bytes}};
  for (int i = 0; i < 4; ++i) reader.coder.shift();
  KeypointSet set;
  for (Fields own{}; set.size() < count;) {
    reader.code(own);
    float values[kSiftSize];
    for (int i = 0; i < kSiftSize; ++i) values[i] = static_cast<float>(own.steps[i]) * kSteps[i];
    transform(values, true);
    uint8_t descriptor[kSiftSize];
    for (int i = 0; i < kSiftSize; ++i)
      descriptor[i] = static_cast<uint8_t>(std::clamp(values[i] + 0.5f, 0.0f, 255.0f));
    set.add({Pose{own.pose}.keypoint(), std::max<int>(own.sightings & 127, 1),
             static_cast<uint8_t>(own.sightings & Traits::kPrinted)},
            descriptor);
  }
  return set;
}

}  // namespace placeprint
