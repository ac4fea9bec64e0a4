#include "format/model.h"

#include <algorithm>
#include <cmath>

#include "data/stored_cells.h"
#include "format/network.h"

namespace placeprint {
namespace {

// What a model may list under "requires". Only format 2 has bars, and they are no longer read.
// Arrays and keys that are not known here are skipped.
constexpr std::string_view kSections[] = {"rungs", "bars", "traits", "turning"};

}  // namespace

Fault Model::open(Span<uint8_t> bytes) {
  if (Fault fault = file.open(bytes)) return fault;
  if (Fault fault = read_manifest()) return fault;
  const char* cause = read_arrays();
  return file.fault() || cause == nullptr ? file.fault() : damaged(cause);
}

SignatureIndex* Model::index_signatures(Span<int32_t> indexed, size_t spare) {
  constexpr int kLeastIndexed = 2048;  // fewer are compared in full just as fast
  if (signatures.count < kLeastIndexed) return nullptr;
  std::vector<const int16_t*> rows;
  std::vector<SignatureIndex::Entry> entries;
  for (int place = 0; place < places(); ++place) {
    const bool known = !indexes.empty() && place + 1 < static_cast<int>(indexed.size);
    const int first = place_signatures[place] + (known ? indexed[place + 1] - indexed[place] : 0);
    for (int i = first; i < place_signatures[place + 1]; ++i)
      rows.push_back(signatures[i]), entries.push_back({place, signature_scales[i]});
  }
  const auto index = std::make_shared<SignatureIndex>(
      index_of({{}, static_cast<int>(rows.size()), signatures.words, rows.data()}, spare));
  index->entries = std::move(entries);
  indexes.push_back(index);
  return index.get();
}

void Model::set_strangers(Span<Strangers> all) {
  strangers = all;
  usual_stranger = placeprint::usual_stranger(all);
}

Fault Model::read_manifest() {
  const Json manifest = file.manifest();
  for (const Json section : manifest["requires"])
    if (std::find(std::begin(kSections), std::end(kSections), section.string()) ==
        std::end(kSections))
      return {PP_TOO_NEW, "needs the section " + std::string(section.raw().substr(0, 60)) +
                              ", which is newer than this placeprint"};
  const double version = file.format() == 1 ? 1 : manifest["extractor"].number();
  if (version > kExtractor)
    return {PP_TOO_NEW, "has keypoints from extractor " +
                            std::string(manifest["extractor"].raw().substr(0, 9)) +
                            ", which is newer than this placeprint's " +
                            std::to_string(kExtractor)};

  bool valid = (version == 1 || version == 2) && manifest["places"].is_array() &&
               manifest["info"].is_object() && manifest["quality"].is_array();
  for (const Json name : manifest["places"]) {
    valid &= name.is_string();
    names.push_back(name.string());
  }
  info.assign(names.size(), "{}");
  manifest["info"].each_member([&](const std::string& key, Json table) {
    const double place = Json::parse(key).number();
    valid &= table.is_object() && place >= 0 && place < static_cast<double>(info.size());
    if (valid) info[static_cast<size_t>(place)] = table.raw();
  });
  for (const Json pair : manifest["twins"]) {
    Json::Iterator at = pair.begin();
    const double a = (*at).number(), b = (*++at).number();
    valid &= a >= 0 && b > a && b < static_cast<double>(names.size());
    if (valid) twins.emplace_back(static_cast<int>(a), static_cast<int>(b));
  }
  size_t rated = 0;
  for (const Json quality : manifest["quality"]) rated += std::fabs(quality.number()) < 1e9;
  if (!valid || rated != names.size()) return damaged("its header is malformed");
  extractor = static_cast<int>(version);

  std::vector<std::string_view> sorted(names.begin(), names.end());
  std::sort(sorted.begin(), sorted.end());
  if (std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end())
    return damaged("two places have one name");
  return settings.read(manifest["settings"], file.format());
}

const char* Model::read_arrays() {
  const bool by_part = file.format() > 1;
  const int64_t listed =
      by_part ? int64_t{kBlock} * file.extent("references", 0) - file.extent("profile_edges", 1)
              : file.extent("signatures", 1);
  const int words = static_cast<int>(std::clamp<int64_t>(listed, -1, kMaxReferences + 1));
  checksum = file.array<uint8_t>("checksum");
  projection = {file.array<int16_t>("projection"), file.array<int32_t>("projection_offset")};
  references = {file.array<uint8_t>("references"), file.array<int16_t>("profile_edges"), words};
  library = {file.array<uint8_t>("library"),      file.array<int8_t>("library_splits"),
             file.array<uint32_t>("poses"),       file.array<uint8_t>("keypoint_photos"),
             file.array<int32_t>("place_blocks"), file.array<int32_t>("place_photos"),
             file.array<int16_t>("photo_sizes")};
  const Span<uint8_t> codes = file.array<uint8_t>("background"),
                      trees = file.array<uint8_t>("trees");
  const Span<int8_t> splits = file.array<int8_t>("background_splits");
  background = {codes.data, splits.data, static_cast<int>(codes.size / kBlockBytes)};
  baselines = file.array<float>("signature_baselines");
  place_signatures = file.array<int32_t>("place_signatures");
  signatures = {file.array<int16_t>("signatures"), static_cast<int>(baselines.size), words};
  if (file.has("traits")) library.traits = file.array<uint8_t>("traits");
  if (file.has("turning_blocks")) library.turning_blocks = file.array<int32_t>("turning_blocks");
  if (file.has("edge_maps")) {
    library.edge_cells = file.array<uint16_t>("edge_maps");
    library.edge_starts = file.array<int32_t>("photo_edges");
  }
  for (const char* cause :
       {check(projection), check(references), check_tree(codes, splits), check(library)})
    if (cause != nullptr) return cause;

  if (!by_part) {
    reordered_signatures_ = signatures_by_part(signatures.lanes, words);
    signatures.lanes = span_of(reordered_signatures_);
  }
  if (const char* cause = check(signatures)) return cause;
  if (names.size() != static_cast<size_t>(places())) return "the names do not fit the library";
  if (place_signatures.size != names.size() + 1 ||
      !partitions(place_signatures, baselines.size, words > 0, 256))
    return "the places do not divide up the signatures";
  if (!std::all_of(baselines.begin(), baselines.end(), [](float b) { return std::fabs(b) <= 1; }))
    return "the baselines do not fit the signatures";
  if (const char* cause = marks.read(file, library)) return cause;
  if (const char* cause = links.read(file, marks.route, places())) return cause;
  signature_scales = scales_of(signatures);
  index_signatures({});

  if (const char* cause = read_decision()) return cause;
  if (const char* cause = read_cells()) return cause;

  if (settings.tree_weight == 0) references = references.words_alone();
  if (settings.tree_weight == 0 || trees.size == 0) return nullptr;
  if (const char* cause = forest.open(trees, places())) return cause;
  return forest.features() <= kProfileSize * references.chosen()
             ? nullptr
             : "the trees ask for a profile that there is not";
}

const char* Model::read_cells() {
  if (!file.has("network")) return nullptr;
  if (const char* cause = read_network(file.array<uint8_t>("network"), network)) return cause;
  library.cell_words = file.array<uint16_t>("cells");
  library.cell_starts = file.array<int32_t>("photo_cells");
  return StoredCells::check(network, library.cell_starts, library.photo_sizes.size / 2,
                            library.cell_words.size);
}

const char* Model::read_decision() {
  if (file.has("strangers")) {
    const Span<float> values = file.array<float>("strangers");
    if (values.size * sizeof(float) != names.size() * sizeof(Strangers) ||
        std::any_of(values.begin(), values.end(), [](float v) { return v < 0 || v > 1e6f; }))
      return "the strangers' evidence does not fit the places";
    set_strangers({reinterpret_cast<const Strangers*>(values.data), names.size()});
  }
  if (!file.has("scorer")) return scorer = Scorer::standard(), nullptr;
  const auto own = std::make_shared<Scorer>();
  scorer = own;
  return own->open(file.array<uint8_t>("scorer"));
}

}  // namespace placeprint
