// Maps, and what never moves in a camera's frames.
#include "api/mapping.h"
#include "bindings/python_model.h"
#include "map/confidence.h"
#include "taught/file.h"

namespace placeprint {
namespace {

using Size = std::pair<int, int>;

struct OpenMap {
  std::unique_ptr<pp_map, void (*)(pp_map*)> map{nullptr, pp_map_close};

  OpenMap(const OpenModel& stock, int limit) {
    const pp_hooks hooks{sizeof hooks, nullptr, [](void*) { return now_ms(); }, nullptr};
    pp_map* opened;
    call_unlocked(
        [&](auto error) { return pp_map_open(stock.model.get(), &hooks, &opened, error); });
    map.reset(opened);
    call_unlocked([&](auto error) { return pp_map_limit(opened, limit, error); });
  }

  template <typename Call>
  nb::tuple ask(const Pixels& pixels, Size size, double budget_ms, double least, Call call) {
    const pp_frame frame = public_frame(pixels, size);
    pp_options options{};
    options.size = sizeof options, options.budget_ms = budget_ms, options.min_confidence = least;
    const pp_map_sighting* seen;
    call_unlocked([&](auto error) { return call(&frame, &options, &seen, error); });
    nb::object loop = nb::none();
    if (const pp_loop* own = seen->loop) {
      const auto points = [&](const pp_point* first) {
        return copy_of<double>(reinterpret_cast<const float*>(first),
                               {static_cast<size_t>(own->point_count), 2});
      };
      loop = nb::make_tuple(own->keyframe, own->confidence, points(own->points),
                            points(own->keyframe_points));
    }
    return nb::make_tuple(seen->keyframe, loop, seen->named);
  }

  nb::tuple see(const Pixels& pixels, Size size, double budget_ms, double least, double seconds,
                bool add) {
    return ask(pixels, size, budget_ms, least,
               [&](auto frame, auto options, auto seen, auto error) {
                 return pp_map_see(map.get(), frame, seconds, add, options, seen, error);
               });
  }

  nb::tuple query(const Pixels& pixels, Size size, double budget_ms, double least, int before) {
    return ask(pixels, size, budget_ms, least,
               [&](auto frame, auto options, auto seen, auto error) {
                 return pp_map_query(map.get(), frame, before, options, seen, error);
               });
  }

  int add(const Pixels& pixels, Size size) {
    const pp_frame frame = public_frame(pixels, size);
    int32_t number;
    call_unlocked([&](auto error) { return pp_map_add(map.get(), &frame, &number, error); });
    return number;
  }

  std::vector<int32_t> keyframes() const {
    std::vector<int32_t> numbers(pp_map_keyframes(map.get(), nullptr, 0));
    pp_map_keyframes(map.get(), numbers.data(), static_cast<int32_t>(numbers.size()));
    return numbers;
  }

  void set_name(int keyframe, const std::optional<std::string>& name,
                const std::optional<std::string>& info) {
    if (name && name->find('\0') != name->npos) require(check_name(*name));
    call_unlocked([&](auto error) {
      return pp_map_set_name(map.get(), keyframe, name ? name->c_str() : nullptr,
                             info ? info->c_str() : nullptr, error);
    });
  }

  nb::object named(int keyframe) const {
    const char* name = pp_map_name(map.get(), keyframe);
    if (name == nullptr) return nb::none();
    return nb::make_tuple(name, pp_map_info(map.get(), keyframe));
  }

  // For fitting: the last frame's candidates, each as a number, its probability and its terms.
  nb::list candidates() const {
    nb::list rows;
    const std::vector<Candidate>& all = map->search().session().candidates();
    for (const Candidate& one : all)
      rows.append(nb::make_tuple(map->keyframes().number_at(one.place), one.probability,
                                 map->search().terms()[&one - all.data()]));
    return rows;
  }

  size_t load(size_t offset, const nb::bytes& data) {
    const Span<char> bytes{data.c_str(), data.size()};
    size_t next;
    call_unlocked([&](auto error) {
      return pp_map_load(map.get(), offset, bytes.data, bytes.size, &next, error);
    });
    return next;
  }

  // The pieces are views, which last until the map's next call.
  nb::object unsaved() {
    const pp_change* change;
    call_unlocked([&](auto error) { return pp_map_unsaved(map.get(), &change, error); });
    if (change == nullptr) return nb::none();
    nb::list pieces;
    for (const pp_piece& piece :
         Span<pp_piece>{change->pieces, static_cast<size_t>(change->piece_count)}) {
      PyObject* view = PyMemoryView_FromMemory(static_cast<char*>(const_cast<void*>(piece.bytes)),
                                               static_cast<Py_ssize_t>(piece.size), PyBUF_READ);
      if (view == nullptr) throw nb::python_error();
      pieces.append(nb::steal(view));
    }
    return nb::make_tuple(change->offset, pieces, nb::bytes(change->header, PP_TAUGHT_HEADER));
  }
};

Frame checked_frame(const Pixels& pixels) {
  const Frame frame = frame_of(pixels);
  require(check(frame, {1, 1, 1}));
  return frame;
}

}  // namespace

void bind_maps(nb::module_& m) {
  m.attr("MAX_KEYFRAMES") = PP_MAX_KEYFRAMES;
  nb::class_<OpenMap>(m, "Map")
      .def(nb::init<const OpenModel&, int>(), nb::keep_alive<1, 2>())
      .def("see", &OpenMap::see)
      .def("query", &OpenMap::query)
      .def("add", &OpenMap::add)
      .def("keyframes", &OpenMap::keyframes)
      .def("set_name", &OpenMap::set_name, "keyframe"_a, "name"_a.none(), "info"_a.none())
      .def("named", &OpenMap::named)
      .def("candidates", &OpenMap::candidates)
      .def("load", &OpenMap::load)
      .def("unsaved", &OpenMap::unsaved)
      .def("saved", [](OpenMap& self) { pp_map_saved(self.map.get()); });

  // For the trainer. `hidden` gives a grey copy, or None if nothing covers the picture.
  nb::class_<Overlay>(m, "Overlay")
      .def("__init__", [](Overlay* self) { new (self) Overlay(*available_kernels()[0]); })
      .def("learn", [](Overlay& self, const Pixels& pixels) { self.learn(checked_frame(pixels)); })
      .def("mask", [](const Overlay& self) {
        const Mask& mask = self.mask;
        return copy_of<uint8_t>(mask.covered.data(), {static_cast<size_t>(mask.rows),
                                                      static_cast<size_t>(mask.columns)});
      });
  m.def("hide_overlay",
        [](const Pixels& pixels, const In<uint8_t, nb::ndim<2>>& mask) -> nb::object {
          Overlay overlay(*available_kernels()[0]);
          overlay.mask = {static_cast<int>(mask.shape(1)),
                          static_cast<int>(mask.shape(0)),
                          {mask.data(), mask.data() + mask.size()}};
          const Frame frame = checked_frame(pixels), hidden = overlay.hide(frame, kMaxSide);
          if (hidden.pixels == frame.pixels) return nb::none();
          return nb::cast(copy_of<uint8_t>(hidden.pixels, {static_cast<size_t>(hidden.height),
                                                           static_cast<size_t>(hidden.width)}));
        });
}

}  // namespace placeprint
