#include "map/records.h"

#include <algorithm>
#include <cstring>

#include "data/stored_cells.h"
#include "taught/file.h"

namespace placeprint {
namespace {

static_assert(sizeof(Keyframe::Facts) == 28);
constexpr std::string_view kLinkTags[Links::kLinkKinds] = {"PATH", "OVER"};
constexpr uint8_t kFirstPhoto[Keyframe::kMostKeypoints] = {};

// A record's content: a head of a fixed size, and then chunks that each hold an array. Those of
// wider types come first, so that each can be used where it lies.
class Writer {
 public:
  template <typename Head>
  explicit Writer(const Head& head) : content_(sizeof head) {
    std::memcpy(content_.data(), &head, sizeof head);
  }
  template <typename T>
  Writer& add(std::string_view tag, const T* values, size_t count) {
    write_chunk(content_, tag,
                Span<uint8_t>{reinterpret_cast<const uint8_t*>(values), count * sizeof(T)});
    return *this;
  }
  Record record(std::string_view tag) const {
    Bytes whole;
    whole.reserve(kChunkStart + content_.size());
    write_chunk(whole, tag, content_);
    return std::make_shared<const Bytes>(std::move(whole));
  }

 private:
  Bytes content_;
};

class Reader {
 public:
  template <typename Head>
  Reader(const Record& record, Head& head) {
    const size_t start = kChunkStart + sizeof head;
    if (record->size() < start) {
      fault_ = damaged("a part is cut short");
      return;
    }
    std::memcpy(&head, record->data() + kChunkStart, sizeof head);
    fault_ = each_chunk({record->data() + start, record->size() - start},
                        [&](std::string_view tag, Span<uint8_t> content) {
                          return unread_.emplace_back(tag, content), Fault{};
                        });
  }
  // Empty, if it is missing.
  template <typename T>
  Span<T> take(std::string_view tag) {
    const auto found = std::find_if(unread_.begin(), unread_.end(),
                                    [&](const auto& chunk) { return chunk.first == tag; });
    if (found == unread_.end()) return {};
    const Span<uint8_t> bytes = found->second;
    unread_.erase(found);
    if ((reinterpret_cast<uintptr_t>(bytes.data) | bytes.size) % sizeof(T) == 0)
      return {reinterpret_cast<const T*>(bytes.data), bytes.size / sizeof(T)};
    fault_ = damaged("an array is malformed");
    return {};
  }
  // Once all that is known has been taken.
  Fault fault() const {
    for (const auto& [tag, _] : unread_)
      if (Fault newer = unknown(tag)) return newer;
    return fault_;
  }

 private:
  std::vector<std::pair<std::string_view, Span<uint8_t>>> unread_;
  Fault fault_;
};

}  // namespace

Record Vocabulary::record_of(const Model& model) {
  const Span<uint8_t> words = model.references.words_alone().codes;
  const size_t blocks = model.background.blocks;
  return Writer(int32_t{model.extractor})
      .add("OFFS", model.projection.offset.data, model.projection.offset.size)
      .add("PROJ", model.projection.matrix.data, model.projection.matrix.size)
      .add("WORD", words.data, words.size)
      .add("CODE", model.background.codes, blocks * kBlockBytes)
      .add("CUTS", model.background.splits, blocks * 2)
      .record(kTag);
}

Fault Vocabulary::read(const Record& record, Model& model) {
  int32_t extractor = 0;
  Reader parts(record, extractor);
  const Projection projection{parts.take<int16_t>("PROJ"), parts.take<int32_t>("OFFS")};
  References words{parts.take<uint8_t>("WORD"), {}};
  words.words = words.count();
  const Span<uint8_t> codes = parts.take<uint8_t>("CODE");
  const Span<int8_t> splits = parts.take<int8_t>("CUTS");
  if (Fault fault = parts.fault()) return fault;
  if (extractor > kExtractor)
    return {PP_TOO_NEW, "has keypoints from an extractor that is newer than this placeprint's"};
  for (const char* cause : {check(projection), check(words), check_tree(codes, splits)})
    if (cause != nullptr) return damaged(cause);
  if (extractor < 2 || words.words == 0) return damaged("its vocabulary is malformed");
  model.extractor = extractor, model.projection = projection, model.references = words;
  model.background = {codes.data, splits.data, static_cast<int>(codes.size / kBlockBytes)};
  return {};
}

Record Keyframe::record_of(const Facts& facts, const Stored& stored, Span<int16_t> signature,
                           const Network& network) {
  const size_t count = stored.keypoints(), blocks = stored.tree.blocks;
  return Writer(facts)
      .add("POSE", stored.poses, count)
      .add("netw", &network.checksum, 1)
      .add("SIGN", signature.data, signature.size)
      .add("EDGE", stored.edge_map(0).data, stored.edge_map(0).size)
      .add("cell", stored.cells(0).data, stored.cells(0).size)
      .add("CODE", stored.tree.codes, blocks * kBlockBytes)
      .add("CUTS", stored.tree.splits, blocks * 2)
      .add("TRAI", stored.traits, count)
      .record(kTag);
}

Fault Keyframe::read(const Record& from, const Model& model) {
  Reader parts(record = from, facts);
  const Span<int16_t> lanes = parts.take<int16_t>("SIGN");
  Library own{parts.take<uint8_t>("CODE"),
              parts.take<int8_t>("CUTS"),
              parts.take<uint32_t>("POSE"),
              {},
              {},
              {},
              {facts.size, 2},
              parts.take<uint8_t>("TRAI")};
  own.edge_cells = parts.take<uint16_t>("EDGE");
  const Span<uint32_t> network = parts.take<uint32_t>("netw");
  const Span<uint16_t> cells = parts.take<uint16_t>("cell");
  if (model.network && network.size == 1 && network[0] == model.network.checksum &&
      StoredCells::fits(model.network, cells.size))
    own.cell_words = cells;
  if (Fault fault = parts.fault()) return fault;
  const Strangers& strangers = facts.strangers;
  bool valid = facts.number >= 0 && facts.number < INT32_MAX && own.poses.size <= kMostKeypoints &&
               lanes.size == static_cast<size_t>(kWordParts * model.references.words);
  for (int i = 0; i < 2; ++i) valid &= facts.full_size[i] > 0 && facts.size[i] <= kTaughtSide;
  for (const float evidence : {strangers.mirrored, strangers.first, strangers.third})
    valid &= !(evidence < 0 || evidence > 1e6f);
  if (!valid) return damaged("a keyframe is malformed");

  const int32_t blocks[] = {0, static_cast<int32_t>(own.poses.size / kBlock)}, photos[] = {0, 1};
  edge_starts_[0] = 0, edge_starts_[1] = static_cast<int32_t>(own.edge_cells.size);
  own.photos = {kFirstPhoto, own.poses.size};
  own.place_blocks = {blocks, 2}, own.place_photos = {photos, 2};
  cell_starts_[0] = 0, cell_starts_[1] = static_cast<int32_t>(own.cell_words.size);
  own.edge_starts = {edge_starts_, 2}, own.cell_starts = {cell_starts_, 2};
  if (const char* cause = check(own)) return damaged(cause);
  stored = own[0], signature = lanes.data;
  return {};
}

Record Linking::record() const {
  Writer parts(keyframe);
  for (int kind = 0; kind < Links::kLinkKinds; ++kind)
    parts.add(kLinkTags[kind], others[kind].data(), others[kind].size());
  return parts.record(kTag);
}

Fault Linking::read(const Record& from) {
  Reader parts(from, keyframe);
  for (int kind = 0; kind < Links::kLinkKinds; ++kind) {
    const Span<int32_t> numbers = parts.take<int32_t>(kLinkTags[kind]);
    others[kind].assign(numbers.begin(), numbers.end());
  }
  return parts.fault();
}

Record Naming::record() const {
  return Writer(keyframe)
      .add("NAME", name.data(), name.size())
      .add("INFO", info.data(), info.size())
      .record(kTag);
}

Fault Naming::read(const Record& from) {
  Reader parts(from, keyframe);
  name = text_of(parts.take<uint8_t>("NAME")), info = text_of(parts.take<uint8_t>("INFO"));
  if (Fault fault = parts.fault(); fault || (name.empty() && info.empty())) return fault;
  return unless(check_name(name) != nullptr ? check_name(name) : check_info(info));
}

Record Dropping::record() const { return Writer(keyframe).record(kTag); }

Fault Dropping::read(const Record& from) { return Reader(from, keyframe).fault(); }

Record Masking::record_of(const Mask& mask) {
  const int32_t size[] = {mask.columns, mask.rows};
  return Writer(size).add("CELL", mask.covered.data(), mask.covered.size()).record(kTag);
}

Fault Masking::read(const Record& record, Mask& mask) {
  int32_t size[2] = {};
  Reader parts(record, size);
  const Span<uint8_t> cells = parts.take<uint8_t>("CELL");
  if (Fault fault = parts.fault()) return fault;
  const auto fits = [](int side) { return side >= 0 && side <= Mask::kMostAcross; };
  if (!fits(size[0]) || !fits(size[1]) || cells.size != static_cast<size_t>(size[0] * size[1]) ||
      std::any_of(cells.begin(), cells.end(), [](uint8_t cell) { return cell > 1; }))
    return damaged("its mask is malformed");
  mask = {size[0], size[1], {cells.begin(), cells.end()}};
  return {};
}

}  // namespace placeprint
