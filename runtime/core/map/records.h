// The chunks of a map's file (docs/format.md). A map holds its keyframes in the very bytes that are
// saved, so it takes little more memory than its file.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "follow/overlay.h"
#include "format/model.h"
#include "taught/chunks.h"

namespace placeprint {

constexpr FileKind kMapFile{"PPKEYMAP", "a map", 1};

// One whole chunk, with its tag and length.
using Record = std::shared_ptr<const Bytes>;

inline std::string_view tag_of(const Record& record) { return text_of({record->data(), 4}); }

// Each `read` checks a record of its kind, and leaves views of it.

struct Vocabulary {
  static constexpr std::string_view kTag = "VOCA";
  static Record record_of(const Model& model);
  // Puts it in the place of the model's own.
  static Fault read(const Record& record, Model& model);
};

struct Keyframe {
  static constexpr std::string_view kTag = "KEYF";
  static constexpr int kMostKeypoints = 4096;
  struct Facts {
    int32_t number;
    int32_t full_size[2];  // of the frame as it was given
    int16_t size[2];       // of its working picture
    Strangers strangers;
  };
  static Record record_of(const Facts& facts, const Stored& stored, Span<int16_t> signature,
                          const Network& network);
  // Cells that another network than the model's has made are left unused.
  Fault read(const Record& from, const Model& model);

  Record record;
  Facts facts;
  Stored stored;  // has views of this, too
  const int16_t* signature;

 private:
  int32_t edge_starts_[2], cell_starts_[2];
};

// Keyframes are given by their numbers.
struct Linking {
  static constexpr std::string_view kTag = "LINK";
  Record record() const;
  Fault read(const Record& from);

  int32_t keyframe = 0;
  std::vector<int32_t> others[Links::kLinkKinds] = {};
};

struct Naming {
  static constexpr std::string_view kTag = "PLAC";
  Record record() const;
  Fault read(const Record& from);

  int32_t keyframe = 0;
  std::string name{}, info{};  // both are empty if it has none any longer
};

struct Dropping {
  static constexpr std::string_view kTag = "DROP";
  Record record() const;
  Fault read(const Record& from);

  int32_t keyframe = 0;
};

struct Masking {
  static constexpr std::string_view kTag = "MASK";
  static Record record_of(const Mask& mask);
  static Fault read(const Record& record, Mask& mask);
};

}  // namespace placeprint
