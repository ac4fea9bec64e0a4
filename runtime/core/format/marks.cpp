#include "format/marks.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

// False unless the array is missing, or whole rows of ordinary numbers.
template <typename Row>
bool read_rows(Container& file, const char* name, Span<Row>& rows) {
  constexpr size_t kWidth = sizeof(Row) / sizeof(float);
  const Span<float> values = file.has(name) ? file.array<float>(name) : Span<float>{};
  rows = {reinterpret_cast<const Row*>(values.data), values.size / kWidth};
  return values.size % kWidth == 0 &&
         std::all_of(values.begin(), values.end(), [](float v) { return std::fabs(v) < 1e9f; });
}

constexpr auto kByPhoto = [](const auto& a, const auto& b) { return a.photo < b.photo; };

template <typename Row>
Span<Row> rows_of(Span<Row> rows, size_t photo) {
  Row key{};
  key.photo = static_cast<float>(photo);
  const auto [first, end] = std::equal_range(rows.begin(), rows.end(), key, kByPhoto);
  return {first, static_cast<size_t>(end - first)};
}

}  // namespace

const char* Marks::read(Container& file, const Library& library) {
  place_photos_ = library.place_photos;
  if (!read_rows(file, "photo_maps", maps_) || !read_rows(file, "spots", spots_) ||
      !read_rows(file, "planes", planes_) ||
      !std::is_sorted(spots_.begin(), spots_.end(), kByPhoto) ||
      !std::is_sorted(planes_.begin(), planes_.end(), kByPhoto) ||
      std::any_of(spots_.begin(), spots_.end(), [](const SpotMark& s) { return s.index < 0; }))
    return "the photos' maps, spots or planes are malformed";
  for (const PhotoMap& map : maps_)
    if (!(map.zoom_x > 0 && map.zoom_y > 0 && map.left < map.right && map.top < map.bottom))
      return "a photo's map is malformed";

  const Span<uint8_t> text =
      file.has("photo_names") ? file.array<uint8_t>("photo_names") : Span<uint8_t>{};
  size_t start = 0;
  for (size_t i = 0; i < text.size && names_.size() < maps_.size; ++i)
    if (text[i] == 0) names_.push_back(reinterpret_cast<const char*>(&text[start])), start = i + 1;
  if (start != text.size || names_.size() != maps_.size ||
      (maps_.size != 0 && maps_.size != library.photo_sizes.size / 2))
    return "the photos' names do not fit the library";

  if (file.has("route")) route = file.array<int32_t>("route");
  std::vector<bool> passed(route.size > 0 ? library.places() : 0);
  for (const int32_t place : route) {
    if (place < 0 || place >= library.places() || passed[place])
      return "the route does not fit the places";
    passed[place] = true;
  }
  return nullptr;
}

void Marks::get(int place, int own, PhotoMarks& out) const {
  if (const auto found = taught.find(place); found != taught.end()) {
    out = found->second[own];
    return;
  }
  const size_t photo = place_photos_[place] + own;
  out.name = photo < names_.size() ? names_[photo] : "";
  out.map = photo < maps_.size ? std::optional(maps_[photo]) : std::nullopt;
  const Span<SpotMark> spots = rows_of(spots_, photo);
  out.spots.assign(spots.begin(), spots.end());
  out.plane.reset();
  if (const Span<PlaneMark> planes = rows_of(planes_, photo); planes.size > 0)
    std::copy_n(planes[0].from_metres, 9, out.plane.emplace().h);
}

}  // namespace placeprint
