#include "format/forest.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "format/inflate.h"
#include "format/protobuf.h"

namespace placeprint {
namespace {

using namespace protobuf;

constexpr uint64_t kMaxUnpacked = 1 << 28;
constexpr uint64_t kMaxGrowth = 200;  // real ensembles unpack to ten to fifty times their size

// The one field `wanted` of a message that has no others but `harmless` ones. Empty otherwise.
Bytes only_field(Bytes message, uint64_t wanted, std::initializer_list<uint64_t> harmless) {
  Bytes found;
  int count = 0;
  const bool read = each_field(message, [&](uint64_t key, uint64_t, Bytes bytes) {
    if (key == wanted) found = bytes, ++count;
    return key == wanted || std::find(harmless.begin(), harmless.end(), key) != harmless.end();
  });
  return read && count == 1 ? found : Bytes();
}

enum Column {
  kTargets,
  kTree,
  kId,
  kFeature,
  kThreshold,
  kIsLeaf,
  kAtMost,
  kOver,
  kMissingAtMost,
  kVoteTree,
  kVoteLeaf,
  kVotePlace,
  kVoteWeight,
  kColumns
};
constexpr Bytes kAttributes[kColumns] = {
    "n_targets",         "nodes_treeids",      "nodes_nodeids",
    "nodes_featureids",  "nodes_values",       "nodes_modes",
    "nodes_truenodeids", "nodes_falsenodeids", "nodes_missing_value_tracks_true",
    "target_treeids",    "target_nodeids",     "target_ids",
    "target_weights"};

// Every number in an ensemble is whole and small, so floats hold them all.
bool read_attribute(Bytes attribute, std::vector<float>* columns) {
  std::vector<float>* column = nullptr;
  return each_field(attribute, [&](uint64_t key, uint64_t value, Bytes bytes) {
    if (column == nullptr) {
      const size_t index = std::find(kAttributes, kAttributes + kColumns, bytes) - kAttributes;
      column = columns + index;
      return key == nested(1) && index < kColumns && column->empty();
    }
    float number = static_cast<float>(value);
    if (key == whole(20)) return true;  // its type
    if (key == real(7))
      std::memcpy(&number, bytes.data(), sizeof number);
    else if (key == nested(9) && (bytes == "LEAF" || bytes == "BRANCH_LEQ"))
      number = bytes == "LEAF";
    else if (key != whole(3) && key != whole(8))
      return false;
    column->push_back(number);
    return std::fabs(number) < (1 << 24) && number == std::floor(number);
  });
}

bool read_columns(Bytes model, std::vector<float>* columns) {
  const Bytes graph =
      only_field(model, nested(7),
                 {whole(1), nested(2), nested(3), nested(4), whole(5), nested(6), nested(8)});
  const Bytes node = only_field(graph, nested(1), {nested(2), nested(11), nested(12)});
  const Bytes kind =
      only_field(node, nested(4), {nested(1), nested(2), nested(3), nested(5), nested(7)});
  if (kind != "TreeEnsembleRegressor" ||
      !each_field(node, [&](uint64_t key, uint64_t, Bytes bytes) {
        return key != nested(5) || read_attribute(bytes, columns);
      }))
    return false;
  if (columns[kMissingAtMost].empty()) columns[kMissingAtMost].resize(columns[kTree].size());
  for (int c = kTree; c < kColumns; ++c)
    if (columns[c].empty() ||
        columns[c].size() != columns[c < kVoteTree ? kTree : kVoteTree].size())
      return false;
  return columns[kTargets].size() == 1;
}

}  // namespace

const char* Forest::open(Span<uint8_t> packed, int targets) {
  if (!inflate(packed, static_cast<size_t>(std::min(kMaxUnpacked, kMaxGrowth * packed.size + 4096)),
               onnx_))
    return "the trees are cut short, or unpack to more than their limit";
  std::vector<float> columns[kColumns];
  const auto at = [&](Column column, size_t row) {
    return static_cast<int32_t>(columns[column][row]);
  };
  const Bytes model{reinterpret_cast<const char*>(onnx_.data()), onnx_.size()};
  if (!read_columns(model, columns) || at(kTargets, 0) != targets)
    return "the trees are not one ensemble with the right number of outputs";
  each_field(model, [&](uint64_t key, uint64_t, Bytes bytes) {
    if (key == nested(6)) doc_ = bytes;
    return true;
  });

  const char* tangled = "the trees point to what they do not have";
  const size_t count = columns[kTree].size(), votes = columns[kVoteTree].size();
  std::vector<int32_t> numbers(count);  // of each row, as in Split::next
  for (int32_t row = 0, splits = 0, leaves = 0; static_cast<size_t>(row) < count; ++row)
    numbers[row] = at(kIsLeaf, row) ? ~leaves++ : splits++;
  first_votes_.push_back(0);
  for (size_t row = 0, root = 0, vote = 0; row < count; ++row) {
    const int32_t tree = at(kTree, row), id = at(kId, row);
    if (id == 0) root = row, roots_.push_back(numbers[row]);
    if (roots_.empty() || tree + 1 != static_cast<int32_t>(roots_.size()) ||
        id != static_cast<int32_t>(row - root))
      return tangled;
    if (at(kIsLeaf, row)) {
      for (; vote < votes && at(kVoteTree, vote) == tree && at(kVoteLeaf, vote) == id; ++vote) {
        if (at(kVotePlace, vote) < 0 || at(kVotePlace, vote) >= targets) return tangled;
        votes_.push_back({at(kVotePlace, vote), columns[kVoteWeight][vote]});
      }
      first_votes_.push_back(static_cast<int32_t>(vote));
      continue;
    }
    if (at(kFeature, row) < 0) return tangled;
    features_ = std::max(features_, at(kFeature, row) + 1);
    Split split{at(kFeature, row), columns[kThreshold][row], !at(kMissingAtMost, row), {}};
    // Children come after their parent, so every walk ends.
    for (int side = 0; side < 2; ++side) {
      const int32_t child = at(side ? kOver : kAtMost, row);
      if (child <= id || root + child >= count || at(kTree, root + child) != tree) return tangled;
      split.next[side] = numbers[root + child];
    }
    splits_.push_back(split);
  }
  return votes_.size() == votes ? nullptr : tangled;
}

// Several trees are walked in step, without branches, so that their memory loads overlap.
bool Forest::vote(const float* values, float* votes, const Stop& stop) const {
  constexpr size_t kAtOnce = 64;
  for (size_t first = 0; first < roots_.size(); first += kAtOnce) {
    if (stop.reached()) return false;
    int32_t walking[kAtOnce], leaves[kAtOnce];
    size_t count = 0, ended = 0;
    const auto reach = [&](int32_t node) {
      walking[count] = node, leaves[ended] = ~node;
      count += node >= 0, ended += node < 0;
    };
    for (size_t tree = first; tree < std::min(first + kAtOnce, roots_.size()); ++tree)
      reach(roots_[tree]);
    while (const size_t left = std::exchange(count, 0))
      for (size_t i = 0; i < left; ++i) {
        const Split& split = splits_[walking[i]];
        const float value = values[split.feature];
        reach(split.next[(value > split.threshold) | (std::isnan(value) & split.missing_over)]);
      }
    for (size_t i = 0; i < ended; ++i)
      for (int32_t n = first_votes_[leaves[i]]; n < first_votes_[leaves[i] + 1]; ++n)
        votes[votes_[n].place] += votes_[n].weight;
  }
  return true;
}

}  // namespace placeprint
