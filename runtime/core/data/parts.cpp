#include "data/parts.h"

#include <algorithm>

#include "data/edge_map.h"

namespace placeprint {
namespace {

const char* check_blocks(Span<uint8_t> codes, Span<int8_t> splits) {
  if (codes.size % kBlockBytes != 0) return "keypoint codes are not whole blocks";
  if (codes.size / kBlockBytes > (1 << 26)) return "there are too many keypoints";
  if (splits.size != codes.size / kBlockBytes * 2) return "a kd-tree does not fit its keypoints";
  for (size_t i = 0; i < splits.size; i += 2)
    if (splits[i] < 0 || splits[i] >= kDimensions) return "a kd-tree cuts a missing dimension";
  return nullptr;
}

bool edge_maps_fit(const Library& library) {
  const Span<int32_t>& starts = library.edge_starts;
  if (starts.size != library.photo_sizes.size / 2 + 1 ||
      !partitions(starts, library.edge_cells.size, 0, EdgeGrid::kMostCells))
    return false;
  for (size_t photo = 0; photo + 1 < starts.size; ++photo)
    if (const int cells = starts[photo + 1] - starts[photo];
        cells != 0 && cells != EdgeGrid(&library.photo_sizes[2 * photo]).cells())
      return false;
  return true;
}

bool valid_words(int words) { return words >= 0 && words <= kMaxReferences && words % kLeaf == 0; }

}  // namespace

bool partitions(Span<int32_t> starts, size_t total, int least, int most) {
  if (starts.size < 1 || starts[0] != 0) return false;
  for (size_t i = 1; i < starts.size; ++i) {
    const int64_t step = int64_t{starts[i]} - starts[i - 1];
    if (step < least || step > most) return false;
  }
  return static_cast<size_t>(starts[starts.size - 1]) == total;
}

const char* check(const Projection& projection) {
  const bool fits =
      projection.matrix.size == kDimensions * kSiftSize && projection.offset.size == kDimensions;
  return fits ? nullptr : "the projection has the wrong size";
}

const char* check(const References& references) {
  if (references.codes.size % (kLeafBlocks * kBlockBytes) != 0 ||
      references.codes.size > size_t{kMaxReferences} / kBlock * kBlockBytes)
    return "references must number a multiple of 64, up to 4096";
  if (!valid_words(references.words) || references.words > references.count())
    return "the codebook does not fit the references";
  if (references.edges.size != static_cast<size_t>(kEdges * references.chosen()))
    return "the profile bins do not fit the references";
  return nullptr;
}

const char* check_tree(Span<uint8_t> codes, Span<int8_t> splits) {
  if (codes.size / kBlockBytes > kMaxTreeBlocks) return "a kd-tree is too large";
  return check_blocks(codes, splits);
}

const char* check(const Library& library) {
  if (const char* fault = check_blocks(library.codes, library.splits)) return fault;
  const size_t blocks = library.codes.size / kBlockBytes;
  if (library.poses.size != blocks * kBlock || library.photos.size != blocks * kBlock ||
      (library.traits.size != 0 && library.traits.size != blocks * kBlock))
    return "keypoint positions do not fit the library";
  if (!partitions(library.place_blocks, blocks, 0, kMaxTreeBlocks))
    return "the places do not divide up the library";
  if (library.place_photos.size != library.place_blocks.size || library.photo_sizes.size % 2 != 0 ||
      !partitions(library.place_photos, library.photo_sizes.size / 2, 1, 256))
    return "the places do not divide up the photos";
  for (size_t place = 0; place < library.turning_blocks.size; ++place)
    if (library.turning_blocks.size + 1 != library.place_blocks.size ||
        library.turning_blocks[place] < 0 ||
        library.turning_blocks[place] >
            library.place_blocks[place + 1] - library.place_blocks[place])
      return "the turning keypoints do not fit the places";
  for (size_t i = 0; i < library.photo_sizes.size; ++i)
    if (library.photo_sizes[i] < 1) return "a photo has no size";
  if (library.edge_starts.size > 0 && !edge_maps_fit(library))
    return "the edge maps do not fit the photos";
  for (int place = 0; place < library.places(); ++place) {
    const int photos = library.place_photos[place + 1] - library.place_photos[place];
    const int end = library.place_blocks[place + 1] * kBlock;
    uint8_t last = 0;
    for (int i = library.place_blocks[place] * kBlock; i < end; ++i)
      last = std::max(last, library.photos[i]);
    if (last >= photos) return "a keypoint lies in a missing photo";
  }
  return nullptr;
}

const char* check(const Signatures& signatures) {
  const bool fits = valid_words(signatures.words) && signatures.count >= 0 &&
                    (signatures.words > 0 || signatures.count == 0) &&
                    signatures.lanes.size ==
                        static_cast<uint64_t>(signatures.count) * signatures.words * kWordParts;
  return fits ? nullptr : "the signatures do not fit the codebook";
}

}  // namespace placeprint
