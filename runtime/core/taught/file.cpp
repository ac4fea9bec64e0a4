#include "taught/file.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "data/traits.h"
#include "format/checksums.h"
#include "format/json.h"
#include "taught/compression.h"

namespace placeprint {
namespace {

// Keypoints of each kind: compressed, and as the plain rows that earlier releases wrote.
constexpr std::string_view kKindTags[2 * kKinds] = {"UPZ2", "OWZ2", "OWZ1", "UPR2", "OWN2", "OWN1"};
constexpr std::string_view kOriginalTag = "orig";
constexpr std::string_view kEdgeTag = "edge", kCellTag = "cell";
constexpr size_t kKeypointBytes = 4 + 1 + kSiftSize / 2, kMaxKeypoints = 4096;
constexpr int kValueStep = 11;  // a 4-bit code c stands for the descriptor value 11c

std::vector<uint16_t> words_in(const uint8_t* from, const uint8_t* end) {
  std::vector<uint16_t> words;
  for (; end - from >= 2; from += 2) words.push_back(static_cast<uint16_t>(read(from, 2)));
  return words;
}

int kind_of(std::string_view tag) {
  return static_cast<int>(std::find(kKindTags, kKindTags + 2 * kKinds, tag) - kKindTags);
}

bool keypoints_fit(bool compressed, Span<uint8_t> content) {
  if (!compressed)
    return content.size % kKeypointBytes == 0 && content.size / kKeypointBytes <= kMaxKeypoints;
  return content.size >= 2 &&
         read(content.data, 2) <= std::min(kMaxKeypoints, (content.size - 2) / kLeastKeypointBytes);
}

KeypointSet plain_keypoints(Span<uint8_t> rows) {
  KeypointSet set;
  for (const uint8_t* row = rows.begin(); row < rows.end(); row += kKeypointBytes) {
    uint8_t descriptor[kSiftSize];
    for (int i = 0; i < kSiftSize; ++i)
      descriptor[i] = static_cast<uint8_t>((row[5 + i / 2] >> i % 2 * 4 & 15) * kValueStep);
    set.add({Pose{static_cast<uint32_t>(read(row, 4))}.keypoint(), std::max(row[4] & 127, 1),
             static_cast<uint8_t>(row[4] & Traits::kPrinted)},
            descriptor);
  }
  return set;
}

// One that makes no sense is passed over, since the photo can be used without it.
TaughtPhoto::Original original_in(Span<uint8_t> content) {
  if (content.size < 8) return {};
  const auto width = static_cast<int32_t>(read(content.data, 4)),
             height = static_cast<int32_t>(read(content.data + 4, 4));
  const std::string name(text_of(content).substr(8));
  if (width < 1 || height < 1) return {};
  return {width, height, check_name(name) == nullptr ? name : ""};
}

Fault check_photo(Span<uint8_t> photo) {
  if (photo.size < 4) return damaged("a photo has no size");
  for (const uint64_t side : {read(photo.data, 2), read(photo.data + 2, 2)})
    if (side < 1 || side > kTaughtSide) return damaged("a photo's size is out of range");
  const int16_t size[] = {static_cast<int16_t>(read(photo.data, 2)),
                          static_cast<int16_t>(read(photo.data + 2, 2))};
  return each_chunk({photo.data + 4, photo.size - 4}, [&](std::string_view tag,
                                                          Span<uint8_t> rows) {
    if (tag == kEdgeTag && rows.size != 2 * static_cast<size_t>(EdgeGrid(size).cells()))
      return damaged("a photo's edge map does not fit its size");
    if (kind_of(tag) == 2 * kKinds) return unknown(tag);
    return unless(keypoints_fit(kind_of(tag) < kKinds, rows) ? nullptr
                                                             : "a photo's keypoints are malformed");
  });
}

Fault read_lesson(Span<uint8_t> content, Lesson& lesson) {
  const Fault fault = each_chunk(content, [&](std::string_view tag, Span<uint8_t> part) {
    if (tag == "NAME") return lesson.name = text_of(part), Fault{};
    if (tag == "INFO") return unless(check_info(lesson.info = text_of(part)));
    if (tag == "TWIN") return lesson.twins.emplace_back(text_of(part)), Fault{};
    if (tag == "qual" && part.size == 2) lesson.quality = static_cast<int>(read(part.data, 2));
    if (tag == "PHOT") return check_photo(lesson.photos.emplace_back(part));
    return unknown(tag);
  });
  if (fault) return fault;
  return unless(lesson.photos.empty() ? "a lesson has no photo" : check_name(lesson.name));
}

bool is_utf8(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const uint8_t first = static_cast<uint8_t>(text[i++]);
    if (first < 0x80) continue;
    const int more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t point = first & 0x3f >> more;
    for (int n = 0; n < more; ++n, ++i) {
      if (i == text.size() || (text[i] & 0xc0) != 0x80) return false;
      point = point << 6 | (text[i] & 0x3f);
    }
    constexpr uint32_t kLeast[] = {0, 0x80, 0x800, 0x10000};
    if (first < 0xc0 || first > 0xf4 || point < kLeast[more] || point > 0x10ffff ||
        point >> 11 == 0xd800 >> 11)
      return false;
  }
  return true;
}

}  // namespace

const char* check_name(std::string_view name) {
  const auto control = [](char letter) { return static_cast<uint8_t>(letter) < ' '; };
  if (name.find_first_not_of(' ') == name.npos) return "the name is empty";
  if (name.size() > kMaxName) return "the name is over 255 bytes long";
  if (!is_utf8(name) || std::any_of(name.begin(), name.end(), control))
    return "the name is not one line of UTF-8 text";
  return nullptr;
}

const char* check_info(std::string_view info) {
  if (info.size() > kMaxInfo) return "the info is over 256 KiB long";
  return is_utf8(info) && Json::parse(info).is_object() ? nullptr : "the info is not a JSON object";
}

Fault TaughtFile::open(Span<uint8_t> given) {
  if (Fault fault = committed.read(given, kTaughtFile)) return fault;
  if (committed.size > given.size) return damaged("it is cut short");
  bytes = {given.data, committed.size};
  const Span<uint8_t> body{bytes.data + PP_TAUGHT_HEADER, bytes.size - PP_TAUGHT_HEADER};
  // Each lesson's own checksum tells a cache whether it has that lesson, and they add up to the
  // file's.
  const uint32_t stated = std::exchange(committed, {}).checksum;
  const Fault fault = each_chunk(body, [&](std::string_view tag, Span<uint8_t> content) {
    const Span<uint8_t> whole{content.data - 8, content.size + 8};
    const uint32_t checksum = crc32(whole);
    committed = committed.with(whole.size, checksum);
    if (tag != "LESN") return unknown(tag);
    Lesson& lesson = lessons.emplace_back();
    lesson.bytes = whole, lesson.checksum = checksum;
    return read_lesson(content, lesson);
  });
  if ((fault ? crc32(body) : committed.checksum) != stated)
    return damaged("its content does not match its checksum");
  return fault;
}

size_t TaughtFile::without(const std::string& name, uint8_t* out) const {
  size_t size = 0;
  const uint8_t* from = bytes.data;
  const auto keep_until = [&](const uint8_t* end) {
    std::memmove(out + size, from, end - from);
    size += end - from;
  };
  for (const Lesson& lesson : lessons)
    if (lesson.name == name) keep_until(lesson.bytes.data), from = lesson.bytes.end();
  keep_until(bytes.end());
  // A later place of that name is no twin of the others. The chunk is blanked, and readers skip it.
  const auto blank = [&](std::string_view tag, Span<uint8_t> part) {
    if (tag != "TWIN" || text_of(part) != name) return Fault{};
    std::memcpy(out + (part.data - out) - kChunkStart, "gone", 4);
    std::memset(out + (part.data - out), 0, part.size);
    return Fault{};
  };
  each_chunk({out + PP_TAUGHT_HEADER, size - PP_TAUGHT_HEADER},
             [&](std::string_view tag, Span<uint8_t> content) {
               return tag == "LESN" ? each_chunk(content, blank) : Fault{};
             });
  const auto header =
      Committed{size, crc32({out + PP_TAUGHT_HEADER, size - PP_TAUGHT_HEADER})}.header(kTaughtFile);
  std::copy(header.begin(), header.end(), out);
  return size;
}

Bytes encode(const Lesson& lesson) {
  Bytes content, quality, out;
  write(quality, std::min(lesson.quality, 0xffff), 2);
  write_chunk(content, "NAME", lesson.name);
  if (!lesson.info.empty()) write_chunk(content, "INFO", lesson.info);
  for (const std::string& twin : lesson.twins) write_chunk(content, "TWIN", twin);
  write_chunk(content, "qual", quality);
  for (const Span<uint8_t> photo : lesson.photos) write_chunk(content, "PHOT", photo);
  write_chunk(out, "LESN", content);
  return out;
}

Bytes encode(const TaughtPhoto& photo) {
  Bytes out;
  for (const int16_t side : photo.size) write(out, side, 2);
  Bytes original;
  write(original, photo.original.width, 4), write(original, photo.original.height, 4);
  original.insert(original.end(), photo.original.name.begin(), photo.original.name.end());
  write_chunk(out, kOriginalTag, original);
  for (int kind = 0; kind < kKinds; ++kind) {
    Bytes rows;
    write(rows, photo.keypoints[kind].size(), 2);
    const Bytes compressed = compress(photo.keypoints[kind]);
    rows.insert(rows.end(), compressed.begin(), compressed.end());
    write_chunk(out, kKindTags[kind], rows);
  }
  Bytes edges, cells;
  for (const uint16_t cell : photo.edge_map) write(edges, cell, 2);
  if (!edges.empty()) write_chunk(out, kEdgeTag, edges);
  write(cells, photo.network, 4);
  for (const uint16_t word : photo.cells) write(cells, word, 2);
  if (!photo.cells.empty()) write_chunk(out, kCellTag, cells);
  return out;
}

TaughtPhoto decode_photo(Span<uint8_t> checked) {
  TaughtPhoto photo{{static_cast<int16_t>(read(checked.data, 2)),
                     static_cast<int16_t>(read(checked.data + 2, 2))},
                    {}};
  each_chunk({checked.data + 4, checked.size - 4}, [&](std::string_view tag, Span<uint8_t> rows) {
    if (tag == kEdgeTag) photo.edge_map = words_in(rows.data, rows.end());
    if (tag == kCellTag && rows.size >= 4)
      photo.network = static_cast<uint32_t>(read(rows.data, 4)),
      photo.cells = words_in(rows.data + 4, rows.end());
    if (tag == kOriginalTag) photo.original = original_in(rows);
    if (const int kind = kind_of(tag); kind < kKinds)
      photo.keypoints[kind] =
          decompress({rows.data + 2, rows.size - 2}, static_cast<size_t>(read(rows.data, 2)));
    else if (kind < 2 * kKinds)
      photo.keypoints[kind - kKinds] = plain_keypoints(rows);
    return Fault{};
  });
  return photo;
}

}  // namespace placeprint
