#include "format/container.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "format/checksums.h"

namespace placeprint {
namespace {

constexpr std::string_view kMagic = R"({"__metadata__":{"placeprint":)";
constexpr double kMaxBytes = 2147483648.0;

bool is_count(double number) {
  return number >= 0 && number < kMaxBytes && number == std::floor(number);
}

Json item(Json array, int index) {
  for (const Json value : array)
    if (index-- == 0) return value;
  return {};
}

}  // namespace

Fault Container::open(Span<uint8_t> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data), bytes.size);
  if (text.size() < 8 || text.substr(8, kMagic.size()) != kMagic)
    return {PP_NOT_A_MODEL, "is not a placeprint model"};
  if (static_cast<double>(bytes.size) > kMaxBytes)
    return {PP_NOT_A_MODEL, "is over 2 GB, so it is no model"};
  uint64_t stated;
  std::memcpy(&stated, bytes.data, sizeof stated);
  if (stated > bytes.size - 8) return damaged("it is cut short");
  const size_t length = static_cast<size_t>(stated);
  body_ = {bytes.data + 8 + length, bytes.size - 8 - length};
  header_ = Json::parse(text.substr(8, length));
  manifest_text_ = header_["__metadata__"]["placeprint"].string();
  manifest_ = Json::parse(manifest_text_);

  const double format = manifest_["format"].number();
  const bool ascii = std::all_of(manifest_text_.begin(), manifest_text_.end(),
                                 [](char c) { return static_cast<uint8_t>(c) < 128; });
  if (!is_count(format) || format < 1 || !ascii) return damaged("its header is malformed");
  format_ = static_cast<int>(format);
  if (format_ > kFormat)
    return {PP_TOO_NEW, "has format " + std::to_string(format_) +
                            ", which is newer than this placeprint's " + std::to_string(kFormat)};

  bool cut = false;
  header_.each_member([&](const std::string&, Json entry) {
    cut |= item(entry["data_offsets"], 1).number() > static_cast<double>(body_.size);
  });
  if (cut) return damaged("it is cut short");
  if (!checksum_matches(bytes))
    return damaged("its checksum does not match, so it has been altered");
  return {};
}

bool Container::checksum_matches(Span<uint8_t> bytes) {
  const Span<uint8_t> stored = array<uint8_t>("checksum");
  if (stored.size != (format_ == 1 ? 32 : 4)) return false;
  const Span<uint8_t> before{bytes.data, static_cast<size_t>(stored.data - bytes.data)};
  const Span<uint8_t> after{stored.data + stored.size, bytes.size - before.size - stored.size};
  if (format_ == 1) return std::memcmp(sha256(before, after).data(), stored.data, stored.size) == 0;
  const uint32_t sum = crc32(after, crc32(before));
  return std::memcmp(&sum, stored.data, stored.size) == 0;
}

int Container::extent(const char* name, int axis) const {
  const double number = item(header_[name]["shape"], axis).number();
  return is_count(number) ? static_cast<int>(number) : 0;
}

size_t Container::bytes_of(const char* name) const {
  const Json offsets = header_[name]["data_offsets"];
  const double size = item(offsets, 1).number() - item(offsets, 0).number();
  return is_count(size) ? static_cast<size_t>(size) : 0;
}

Span<uint8_t> Container::find(const char* name, const std::string& type, size_t width) {
  const Json entry = header_[name];
  const double start = item(entry["data_offsets"], 0).number();
  const double end = item(entry["data_offsets"], 1).number();
  double size = static_cast<double>(width);
  for (const Json extent : entry["shape"])
    size *= is_count(extent.number()) ? extent.number() : NAN;
  if (entry["dtype"].string() == type && is_count(start) && end - start == size &&
      end <= static_cast<double>(body_.size)) {
    const uint8_t* first = body_.data + static_cast<size_t>(start);
    if (reinterpret_cast<uintptr_t>(first) % width == 0) return {first, static_cast<size_t>(size)};
  }
  if (!fault_)
    fault_ =
        damaged("its array " + std::string(name) + " is missing, or has the wrong type or size");
  return {};
}

}  // namespace placeprint
