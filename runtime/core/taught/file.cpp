#include "taught/file.h"

#include <algorithm>
#include <cstring>

#include "data/traits.h"
#include "format/json.h"

namespace placeprint {
namespace {

constexpr std::string_view kKindTags[kKinds] = {"UPR2", "OWN2", "OWN1"};
constexpr std::string_view kEdgeTag = "edge", kCellTag = "cell";
constexpr size_t kKeypointBytes = 4 + 1 + kSiftSize / 2, kMaxKeypoints = 4096;
constexpr int kValueStep = 11;  // a 4-bit code c stands for the descriptor value 11c

std::vector<uint16_t> words_in(const uint8_t* from, const uint8_t* end) {
  std::vector<uint16_t> words;
  for (; end - from >= 2; from += 2) words.push_back(static_cast<uint16_t>(read(from, 2)));
  return words;
}

int kind_of(std::string_view tag) {
  return static_cast<int>(std::find(kKindTags, kKindTags + kKinds, tag) - kKindTags);
}

Fault check_photo(Span<uint8_t> photo) {
  if (photo.size < 4) return damaged("a photo has no size");
  for (const uint64_t side : {read(photo.data, 2), read(photo.data + 2, 2)})
    if (side < 1 || side > kTaughtSide) return damaged("a photo's size is out of range");
  const int16_t size[] = {static_cast<int16_t>(read(photo.data, 2)),
                          static_cast<int16_t>(read(photo.data + 2, 2))};
  return each_chunk(
      {photo.data + 4, photo.size - 4}, [&](std::string_view tag, Span<uint8_t> rows) {
        if (tag == kEdgeTag && rows.size != 2 * static_cast<size_t>(EdgeGrid(size).cells()))
          return damaged("a photo's edge map does not fit its size");
        if (kind_of(tag) == kKinds) return unknown(tag);
        const bool whole =
            rows.size % kKeypointBytes == 0 && rows.size / kKeypointBytes <= kMaxKeypoints;
        return unless(whole ? nullptr : "a photo's keypoints are malformed");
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
  if (Committed{}.with(body).checksum != committed.checksum)
    return damaged("its content does not match its checksum");
  return each_chunk(body, [&](std::string_view tag, Span<uint8_t> content) {
    if (tag != "LESN") return unknown(tag);
    lessons.emplace_back().bytes = {content.data - 8, content.size + 8};
    return read_lesson(content, lessons.back());
  });
}

Bytes TaughtFile::without(const std::string& name) const {
  Bytes out;
  out.reserve(bytes.size);
  const uint8_t* from = bytes.data;
  for (const Lesson& lesson : lessons)
    if (lesson.name == name) {
      out.insert(out.end(), from, lesson.bytes.data);
      from = lesson.bytes.end();
    }
  out.insert(out.end(), from, bytes.end());
  const auto header = Committed{}
                          .with({out.data() + PP_TAUGHT_HEADER, out.size() - PP_TAUGHT_HEADER})
                          .header(kTaughtFile);
  std::copy(header.begin(), header.end(), out.begin());
  return out;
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
  const auto code = [](int value) { return std::min((value + kValueStep / 2) / kValueStep, 15); };
  Bytes out;
  for (const int16_t side : photo.size) write(out, side, 2);
  for (int kind = 0; kind < kKinds; ++kind) {
    const KeypointSet& set = photo.keypoints[kind];
    Bytes rows;
    for (size_t n = 0; n < set.size(); ++n) {
      const Sighted& point = set.points[n];
      write(rows, Pose::of(point.at).bits, 4);
      write(rows, std::min(point.sightings, 127) | (point.traits & Traits::kPrinted), 1);
      for (const uint8_t* pair = set.descriptor(n); pair < set.descriptor(n + 1); pair += 2)
        write(rows, code(pair[0]) | code(pair[1]) << 4, 1);
    }
    write_chunk(out, kKindTags[kind], rows);
  }
  Bytes edges, cells;
  for (const uint16_t cell : photo.edge_map) write(edges, cell, 2);
  write_chunk(out, kEdgeTag, edges);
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
    if (kind_of(tag) == kKinds) return Fault{};
    KeypointSet& set = photo.keypoints[kind_of(tag)] = {};
    for (const uint8_t* row = rows.begin(); row < rows.end(); row += kKeypointBytes) {
      const Pose pose{static_cast<uint32_t>(read(row, 4))};
      uint8_t descriptor[kSiftSize];
      for (int i = 0; i < kSiftSize / 2; ++i) {
        descriptor[2 * i] = static_cast<uint8_t>((row[5 + i] & 15) * kValueStep);
        descriptor[2 * i + 1] = static_cast<uint8_t>((row[5 + i] >> 4) * kValueStep);
      }
      set.add({pose.keypoint(), std::max(row[4] & 127, 1),
               static_cast<uint8_t>(row[4] & Traits::kPrinted)},
              descriptor);
    }
    return Fault{};
  });
  return photo;
}

}  // namespace placeprint
