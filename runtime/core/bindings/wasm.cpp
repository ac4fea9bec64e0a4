// The core as a WebAssembly module, with one model and one workspace. runtime/web/src/core.ts is
// its only caller, and names the same functions.
#include <cmath>
#include <vector>

#include "matching.h"
#include "summary.h"
#include "targets/dispatch.h"

#define EXPORT(name) extern "C" __attribute__((export_name(#name)))

extern "C" __attribute__((import_module("env"), import_name("now"))) double now();

using namespace placeprint;

namespace {

enum Array {
  kProjection,
  kProjectionOffset,
  kReferences,
  kProfileEdges,
  kSignatures,
  kBackground,
  kBackgroundSplits,
  kLibrary,
  kLibrarySplits,
  kPoses,
  kKeypointPhotos,
  kPlaceBlocks,
  kPlacePhotos,
  kPhotoSizes,
  kPixels,
  kArrays
};

std::vector<uint8_t> arrays[kArrays];
Projection projection;
References references;
Signatures signatures;
Tree background;
Library library;

const Kernels& kernels = wasm::kKernels;
Workspace work;
std::vector<float> profiles;
std::vector<int16_t> signature;
std::vector<int32_t> likeness;
Verdict verdict;

template <typename T>
Span<T> span(Array array) {
  return {reinterpret_cast<const T*>(arrays[array].data()), arrays[array].size() / sizeof(T)};
}

Stop stop_at(double deadline) { return std::isinf(deadline) ? Stop{} : Stop{now, deadline}; }

}  // namespace

// Room for one of the arrays above, which the caller then fills.
EXPORT(reserve) uint8_t* reserve_array(Array array, size_t bytes) {
  arrays[array].resize(bytes);
  return arrays[array].data();
}

// Checks the model's arrays as the Python binding does. Returns null, or what is wrong.
EXPORT(open) const char* open_model(int words) {
  projection = {span<int16_t>(kProjection), span<int32_t>(kProjectionOffset)};
  references = {span<uint8_t>(kReferences), span<int16_t>(kProfileEdges), words};
  library = {span<uint8_t>(kLibrary),     span<int8_t>(kLibrarySplits),
             span<uint32_t>(kPoses),      span<uint8_t>(kKeypointPhotos),
             span<int32_t>(kPlaceBlocks), span<int32_t>(kPlacePhotos),
             span<int16_t>(kPhotoSizes)};
  const Span<uint8_t> codes = span<uint8_t>(kBackground);
  const Span<int8_t> splits = span<int8_t>(kBackgroundSplits);
  for (const char* fault :
       {check(projection), check(references), check_signatures(span<int16_t>(kSignatures), words),
        check_tree(codes, splits), check(library)})
    if (fault != nullptr) return fault;
  background = {codes.data, splits.data, static_cast<int>(codes.size / kBlockBytes)};
  signatures = Signatures(span<int16_t>(kSignatures), words);
  profiles.resize(kProfileSize * references.chosen());
  signature.resize(words * kWordParts);
  likeness.resize(signatures.count);
  return nullptr;
}

// `step` is the bytes of a pixel: 1 for grey, 3 for RGB and 4 for RGBA.
EXPORT(shrink)
bool shrink_frame(int width, int height, int step, int to_width, int to_height, int rows,
                  double deadline) {
  const Frame frame{arrays[kPixels].data(), width, height, step == 1 ? 1 : 3,
                    width * step,           step,  1};
  const FramePlan plan{to_width, to_height, rows};
  return check(frame, plan) == nullptr && kernels.shrink(work, frame, plan, stop_at(deadline));
}

EXPORT(detect) bool detect_extrema(double deadline) {
  return kernels.detect(work, stop_at(deadline));
}
EXPORT(available) size_t count_extrema() { return work.extrema.size(); }

EXPORT(describe) size_t describe_keypoints(int count, double deadline) {
  describe_queries(kernels, work, projection, count, stop_at(deadline));
  return work.keypoints.size();
}

// Returns the words that the frame's signature holds, or -1 if stopped.
EXPORT(measure) int measure_queries(int assignments, double deadline) {
  if (!kernels.measure(work, references, assignments, stop_at(deadline))) return -1;
  write_profiles(work, profiles.data());
  const int held = write_signature(work, references, signature.data());
  return kernels.compare(signatures, signature.data(), likeness.data(), stop_at(deadline)) ? held
                                                                                           : -1;
}

// Returns the number of inliers, or -1 if stopped.
EXPORT(verify) int verify_place(int place, int keypoints, int margin, double deadline) {
  const Stop stop = stop_at(deadline);
  const bool done = find_rivals(kernels, work, background, keypoints, margin, stop) &&
                    verify(kernels, work, library, place, keypoints, margin, verdict, stop);
  return done ? static_cast<int>(work.inliers.size()) : -1;
}

EXPORT(profiles) const float* profiles_address() { return profiles.data(); }
EXPORT(likeness) const int32_t* likeness_address() { return likeness.data(); }
EXPORT(verdict) const Verdict* verdict_address() { return &verdict; }
EXPORT(inliers) const int32_t* inliers_address() { return work.inliers.data(); }
EXPORT(keypoints) const Keypoint* keypoints_address() { return work.keypoints.data(); }
