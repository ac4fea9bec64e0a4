#include <cstring>
#include <type_traits>

#include "format/checksums.h"
#include "taught/taught.h"

namespace placeprint {
namespace {

// Raise it with any change to what is stored here, or to how a lesson is learned.
constexpr uint32_t kCacheVersion = 5;

// Each field in turn, for writing and for reading. A list is its length and then its items.
template <typename Archive, typename Content>
void visit_content(Archive& each, Content& own) {
  auto& packed = own.packed;
  each(packed.codes), each(packed.splits), each(packed.poses), each(packed.photos);
  each(packed.traits), each(packed.sightings), each(packed.sizes), each(packed.edge_cells);
  each(packed.edge_starts), each(packed.turning_blocks), each(packed.cell_words);
  each(packed.cell_starts);
  each.list(own.views, [&](auto& view) {
    each(view.signatures), each(view.as_frame), each(view.mirrored), each(view.linked),
        each(view.to_linked);
  });
  each.list(own.sources, [&](auto& source) {
    each(source.name), each(source.width), each(source.height), each(source.view),
        each(source.from_file);
  });
}

template <typename Archive, typename Place, typename Gathered>
void visit_place(Archive& each, Place& place, Gathered& gathered) {
  each(place.name), each(place.info), each(place.photos), each(place.lessons);
  each(place.width_photo), each(place.spots_photo);
  each.list(place.twins, [&](auto& twin) { each(twin); });
  each.list(gathered, [&](auto& other) { each(other.first), each(other.second); });
}

struct Writer {
  Bytes out;

  template <typename T>
  void operator()(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      put(&value, sizeof value);
    } else {
      (*this)(static_cast<uint32_t>(value.size()));
      put(value.data(), value.size() * sizeof value[0]);
    }
  }
  template <typename List, typename Visit>
  void list(const List& items, Visit visit) {
    (*this)(static_cast<uint32_t>(items.size()));
    for (const auto& item : items) visit(item);
  }
  void put(const void* data, size_t size) {
    out.insert(out.end(), static_cast<const uint8_t*>(data),
               static_cast<const uint8_t*>(data) + size);
  }
};

struct Reader {
  Span<uint8_t> rest;
  bool whole = true;

  template <typename T>
  void operator()(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      take(&value, sizeof value);
    } else {
      value.resize(length(sizeof value[0]));
      take(value.data(), value.size() * sizeof value[0]);
    }
  }
  template <typename List, typename Visit>
  void list(List& items, Visit visit) {
    for (size_t left = length(1); left > 0 && whole; --left) visit(items.emplace_back());
  }
  size_t length(size_t item_size) {
    uint32_t count = 0;
    take(&count, sizeof count);
    whole &= count <= rest.size / item_size;
    return whole ? count : 0;
  }
  void take(void* data, size_t size) {
    if (!(whole &= size <= rest.size) || size == 0) return;
    std::memcpy(data, rest.data, size);
    rest = {rest.data + size, rest.size - size};
  }
};

// Whether the engine can use it, and a further lesson can be added to it.
bool is_sound(const Taught& taught, const TaughtPlace& place) {
  const TaughtPlace::Content& own = *place.content;
  const size_t signature = kWordParts * static_cast<size_t>(taught.words().words);
  const int trained = taught.trained_number(place.name);
  const auto fits = [&](const View& view) {
    return view.linked < &view - own.views.data() && signature > 0 &&
           view.signatures.size() % signature == 0 &&
           (view.as_frame.empty() ||
            (view.as_frame.size() == signature && !view.signatures.empty()));
  };
  return check_name(place.name) == nullptr &&
         (place.info.empty() || check_info(place.info) == nullptr) &&
         own.packed.check(taught.trained().network) == nullptr &&
         own.views.size() == static_cast<size_t>(own.packed.photo_count()) &&
         place.photos == static_cast<int64_t>(own.sources.size()) &&
         std::max(place.width_photo, place.spots_photo) < place.photos &&
         std::all_of(
             own.sources.begin(), own.sources.end(),
             [&](const Source& source) { return source.view < own.packed.photo_count(); }) &&
         (trained < 0 ||
          taught.trained().library[trained].photo_count <= own.packed.photo_count()) &&
         std::all_of(own.views.begin(), own.views.end(), fits);
}

// Of the bytes, the version and the trained model.
uint32_t checksum_of(Span<uint8_t> bytes, const Model& trained) {
  return crc32(bytes, crc32(trained.checksum, kCacheVersion));
}

}  // namespace

void save_cache(const Taught& taught, const std::function<void(Span<uint8_t>)>& write) {
  const auto each_part = [&](const auto& take) {
    Writer each;
    each(static_cast<uint32_t>(taught.committed.size)), each(taught.committed.checksum);
    each.list(taught.places, [&](const TaughtPlace& place) {
      take(span_of(each.out)), each.out.clear();
      visit_place(each, place, place.gathered);
      visit_content(each, *place.content);
    });
    take(span_of(each.out));
  };
  uint32_t checksum = checksum_of({}, taught.trained());
  each_part([&](Span<uint8_t> part) { checksum = crc32(part, checksum); });
  write({reinterpret_cast<const uint8_t*>(&checksum), sizeof checksum});
  each_part(write);
}

bool load_cache(Span<uint8_t> bytes, Taught& taught) {
  Reader each{bytes};
  uint32_t checksum = 0;
  each(checksum);
  if (!each.whole || checksum != checksum_of(each.rest, taught.trained())) return false;
  uint32_t size = 0;
  each(size), each(checksum);
  std::vector<TaughtPlace> places;
  each.list(places, [&](TaughtPlace& place) {
    std::vector<std::pair<std::string, float>> gathered;
    const auto content = std::make_shared<TaughtPlace::Content>();
    visit_place(each, place, gathered);
    visit_content(each, *content);
    place.gathered.insert(gathered.begin(), gathered.end());
    place.content = content;
    each.whole = each.whole && is_sound(taught, place);
  });
  if (!each.whole || size < PP_TAUGHT_HEADER) return false;
  taught.places = std::move(places), taught.committed = {size, checksum};
  taught.unsaved_photos = 0;
  return true;
}

}  // namespace placeprint
