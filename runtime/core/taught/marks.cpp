#include "taught/marks.h"

#include <algorithm>

namespace placeprint {
namespace {

constexpr float kReach = 0.5f;  // how far outside a view, as a share of its size, a spot is kept

// Without its folders, and with ASCII letters in lower case.
std::string loosely(std::string name) {
  name.erase(0, name.find_last_of("/\\") + 1);
  for (char& letter : name) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return name;
}

// The latest photo of that name, or null.
const Source* named(const std::vector<Source>& sources, const std::string& name) {
  const auto found = std::find_if(sources.rbegin(), sources.rend(), [&](const Source& source) {
    return !source.name.empty() && loosely(source.name) == loosely(name);
  });
  return found != sources.rend() ? &*found : nullptr;
}

// A view is linked to an earlier one, so the links form trees. This maps each view into its root.
struct ViewLinks {
  explicit ViewLinks(const std::vector<View>& views) {
    for (const View& view : views) {
      const bool root = view.linked < 0;
      roots.push_back(root ? static_cast<int>(roots.size()) : roots[view.linked]);
      to_root.push_back(root ? Warp::plain(1, 0, 1, 0) : to_root[view.linked] * view.to_linked);
    }
  }
  // Visits each view that `from` is linked with, and itself, with the map into that view.
  template <typename Visit>
  void each(int from, Visit visit) const {
    for (int view = 0; from >= 0 && view < static_cast<int>(roots.size()); ++view)
      if (roots[view] == roots[from]) visit(view, to_root[view].inverse() * to_root[from]);
  }

  std::vector<int> roots;
  std::vector<Warp> to_root;
};

}  // namespace

float width_in(Json info) {
  const double metres = info["width"].number();
  return metres >= 1e-4 && metres <= 1e5 ? static_cast<float>(metres) : 0;
}

std::vector<PhotoMarks> marks_of(const TaughtPlace& place, std::vector<PhotoMarks> trained) {
  const TaughtPlace::Content& content = *place.content;
  const ViewLinks links(content.views);
  const Json info = Json::parse(place.info);
  std::vector<PhotoMarks> marks(content.views.size());
  const auto add_spot = [&](float index, int from, const Warp& to_view, float x, float y) {
    links.each(from, [&](int view, const Warp& link) {
      const Warp map = link * to_view;
      const pp_point at = map.apply(x, y);
      const int16_t* size = &content.packed.sizes[2 * view];
      if (map.depth(x, y) > 0 && std::fabs(at.x / size[0] - 0.5f) < 0.5f + kReach &&
          std::fabs(at.y / size[1] - 0.5f) < 0.5f + kReach)
        marks[view].spots.push_back({0, index, at.x, at.y});
    });
  };
  const auto add_plane = [&](int from, const Warp& plane) {
    links.each(from, [&](int view, const Warp& link) { marks[view].plane = link * plane; });
  };

  // Taught spots and a taught width replace the trained ones.
  const float width = width_in(info);
  std::vector<Source> sources;  // that a spot or the width may name
  for (int view = 0; view < static_cast<int>(trained.size()); ++view) {
    const PhotoMarks& own = trained[view];
    marks[view].name = own.name, marks[view].map = own.map;
    if (const auto& map = own.map)
      sources.push_back({std::string(own.name), (map->right - map->left) / map->zoom_x,
                         (map->bottom - map->top) / map->zoom_y, view,
                         Warp::plain(map->zoom_x, map->shift_x, map->zoom_y, map->shift_y)});
    for (const SpotMark& spot : own.spots)
      if (!info["spots"]) add_spot(spot.index, view, Warp::plain(1, 0, 1, 0), spot.x, spot.y);
    if (own.plane && width == 0) add_plane(view, *own.plane);
  }

  for (const Source& source : content.sources)
    if (source.view >= static_cast<int>(trained.size()) && !marks[source.view].map) {
      const float* h = source.from_file.h;
      const int16_t* size = &content.packed.sizes[2 * source.view];
      marks[source.view].name = source.name;
      marks[source.view].map = {h[0],  h[2],  h[4],           h[5],
                                -0.5f, -0.5f, size[0] - 0.5f, size[1] - 0.5f};
    }
  const auto source_at = [&](int32_t number) {
    return number >= 0 ? &content.sources[number] : nullptr;
  };
  sources.insert(sources.end(), content.sources.begin(), content.sources.end());
  float index = -1;
  for (const Json spot : info["spots"].is_array() ? info["spots"] : Json()) {
    const Source* source =
        spot["photo"] ? named(sources, spot["photo"].string()) : source_at(place.spots_photo);
    const double x = spot["x"].number(), y = spot["y"].number();
    ++index;
    if (source != nullptr && !source->name.empty() && x >= -0.5 && x <= source->width &&
        y >= -0.5 && y <= source->height)
      add_spot(index, source->view, source->from_file, static_cast<float>(x),
               static_cast<float>(y));
  }
  const Source* cropped =
      info["photo"] ? named(sources, info["photo"].string()) : source_at(place.width_photo);
  if (width > 0 && cropped != nullptr) {
    const float pixels = cropped->width / width;
    add_plane(cropped->view, cropped->from_file * Warp::plain(pixels, (cropped->width - 1) / 2,
                                                              pixels, (cropped->height - 1) / 2));
  }
  return marks;
}

}  // namespace placeprint
