// The core as the module placeprint._core. Every kernel runs with the GIL released.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>

#include "kernels.h"
#include "matching.h"
#include "summary.h"

namespace nb = nanobind;
using namespace nb::literals;
using namespace placeprint;

namespace {

template <typename T, typename... Shape>
using In = nb::ndarray<const T, nb::c_contig, nb::device::cpu, Shape...>;
template <typename T>
using Out = nb::ndarray<nb::numpy, T>;
using Unlocked = nb::gil_scoped_release;

template <typename T>
Out<T> allocate(std::initializer_list<size_t> shape) {
  size_t size = 1;
  for (const size_t extent : shape) size *= extent;
  T* data = new T[size + 1];
  return Out<T>(data, shape,
                nb::capsule(data, [](void* p) noexcept { delete[] static_cast<T*>(p); }));
}

template <typename T>
Out<T> copy_of(const void* data, std::initializer_list<size_t> shape) {
  Out<T> array = allocate<T>(shape);
  std::copy_n(static_cast<const T*>(data), array.size(), array.data());
  return array;
}

void require(const char* fault) {
  if (fault != nullptr) throw nb::value_error(fault);
}

double now_ms() {
  using namespace std::chrono;
  return duration<double, std::milli>(steady_clock::now().time_since_epoch()).count();
}

Stop stop_at(double deadline) {
  return std::isinf(deadline) && deadline > 0 ? Stop{} : Stop{now_ms, deadline};
}

// A checked part of a model, with the arrays that it points into.
template <typename Part>
struct Held {
  Part part{};
  std::vector<nb::ndarray<nb::ro>> arrays;

  template <typename T>
  Span<T> hold(const In<T>& array) {
    if (reinterpret_cast<uintptr_t>(array.data()) % alignof(T) != 0)
      require("an array is misaligned");
    arrays.emplace_back(array);
    return {array.data(), array.size()};
  }
};

const Kernels& kernels_named(const std::optional<std::string>& name) {
  for (const Kernels* kernels : available_kernels())
    if (!name || *name == kernels->name) return *kernels;
  throw nb::value_error("this processor has no such SIMD path");
}

// A workspace and the kernels that work on it. One thread uses it at a time.
struct Worker {
  const Kernels& kernels;
  Workspace work;

  explicit Worker(const std::optional<std::string>& simd) : kernels(kernels_named(simd)) {}

  bool shrink(const nb::ndarray<const uint8_t, nb::device::cpu>& pixels, int width, int height,
              int rows, double deadline) {
    const bool colour = pixels.ndim() == 3;
    if (pixels.ndim() != 2 && !colour) require("a frame has two or three axes");
    const auto extent = [&](int axis) {
      return static_cast<int>(std::min<size_t>(pixels.shape(axis), kMaxSide + 1));
    };
    const Frame frame{pixels.data(),
                      extent(1),
                      extent(0),
                      colour ? extent(2) : 1,
                      static_cast<ptrdiff_t>(pixels.stride(0)),
                      static_cast<ptrdiff_t>(pixels.stride(1)),
                      static_cast<ptrdiff_t>(colour ? pixels.stride(2) : 0)};
    const FramePlan plan{width, height, rows};
    require(check(frame, plan));
    Unlocked unlocked;
    return kernels.shrink(work, frame, plan, stop_at(deadline));
  }

  std::pair<size_t, size_t> describe(int count, const Held<Projection>* projection,
                                     double deadline) {
    Unlocked unlocked;
    if (projection == nullptr)
      kernels.describe(work, count, stop_at(deadline));
    else
      describe_queries(kernels, work, projection->part, count, stop_at(deadline));
    return {work.keypoints.size(), work.extrema.size()};
  }

  void load(const In<int8_t, nb::shape<-1, kDimensions>>& projected,
            const std::optional<In<float, nb::shape<-1, 4>>>& keypoints, int width, int height) {
    const size_t count = projected.shape(0);
    if (work.queries.size() + count > kMaxQueries)
      require("too many descriptors for one workspace");
    if (keypoints && keypoints->shape(0) != count) require("each descriptor needs one keypoint");
    for (size_t i = 0; keypoints && i < keypoints->size(); ++i)
      if (!(std::fabs(keypoints->data()[i]) < 1e6f)) require("a keypoint is out of range");
    if (!work.extrema.empty()) work.forget_keypoints();
    work.picture = {nullptr, width, height, 0};
    work.keypoints.resize(work.queries.size() + count, Keypoint{0, 0, 1, 0});
    if (keypoints)
      std::copy_n(reinterpret_cast<const Keypoint*>(keypoints->data()), count,
                  work.keypoints.end() - count);
    add_queries(work, projected.data(), count);
  }

  nb::object measure(const Held<References>& references, int assignments, double deadline) {
    const References& part = references.part;
    Out<float> profiles = allocate<float>({1, static_cast<size_t>(kProfileSize * part.chosen())});
    Out<int16_t> signature = allocate<int16_t>({static_cast<size_t>(part.words), kWordParts});
    int held = -1;
    if (Unlocked unlocked;
        kernels.measure(work, part, std::clamp(assignments, 0, 8), stop_at(deadline))) {
      write_profiles(work, profiles.data());
      held = write_signature(work, part, signature.data());
    }
    return held < 0 ? nb::none() : nb::object(nb::make_tuple(profiles, signature, held));
  }

  std::optional<Out<int32_t>> compare(const Signatures& stored, const In<int16_t>& signature,
                                      double deadline) {
    if (signature.size() != static_cast<size_t>(stored.words) * kWordParts)
      require("the signature has the wrong size");
    Out<int32_t> likeness = allocate<int32_t>({static_cast<size_t>(stored.count)});
    if (Unlocked unlocked;
        !kernels.compare(stored, signature.data(), likeness.data(), stop_at(deadline)))
      return std::nullopt;
    return likeness;
  }

  nb::tuple search(const Held<Tree>& tree, int margin) {
    const size_t count = work.queries.size();
    work.nearest.assign(count, -1);
    work.nearest_distance.assign(count, 32767);
    {
      Unlocked unlocked;
      kernels.search(work, tree.part, 0, static_cast<int>(count), std::clamp(margin, 0, kWholeTree),
                     Stop{});
    }
    return nb::make_tuple(copy_of<int32_t>(work.nearest.data(), {count}),
                          copy_of<int16_t>(work.nearest_distance.data(), {count}));
  }

  nb::list verify(const Held<Library>& library, const Held<Tree>& background,
                  const std::vector<int>& places, int margin, int keypoints, double deadline) {
    for (const int place : places)
      if (place < 0 || place >= library.part.places()) require("there is no such place");
    std::vector<std::pair<Verdict, std::vector<int32_t>>> verdicts;
    {
      Unlocked unlocked;
      const Stop stop = stop_at(deadline);
      margin = std::clamp(margin, 0, kWholeTree);
      Verdict verdict;
      if (find_rivals(kernels, work, background.part, keypoints, margin, stop))
        for (const int place : places) {
          if (!placeprint::verify(kernels, work, library.part, place, keypoints, margin, verdict,
                                  stop))
            break;
          verdicts.emplace_back(verdict, work.inliers);
        }
    }
    nb::list rows;
    for (const auto& [v, inliers] : verdicts) {
      const float* o = v.outline;
      rows.append(nb::make_tuple(places[rows.size()], v.evidence,
                                 nb::make_tuple(v.centre[0], v.centre[1]),
                                 nb::make_tuple(v.spread[0], v.spread[1]),
                                 nb::make_tuple(o[0], o[1], o[2], o[3], o[4], o[5], o[6], o[7]),
                                 nb::bytes(inliers.data(), inliers.size() * sizeof(int32_t))));
    }
    return rows;
  }

  Out<double> positions(const nb::bytes& inliers, double zoom_x, double zoom_y) const {
    const size_t count = inliers.size() / sizeof(int32_t);
    Out<double> points = allocate<double>({count, 2});
    for (size_t i = 0; i < count; ++i) {
      uint32_t index;
      std::memcpy(&index, inliers.c_str() + i * sizeof index, sizeof index);
      const Keypoint& keypoint = work.keypoints.at(index);
      points.data()[2 * i] = (keypoint.x + 0.5) * zoom_x - 0.5;
      points.data()[2 * i + 1] = (keypoint.y + 0.5) * zoom_y - 0.5;
    }
    return points;
  }

  Out<int16_t> plane(int octave, int layer) const {
    if (octave >= static_cast<int>(work.octaves.size()) || layer < 0 || layer >= kLayers)
      require("there is no such layer");
    const Plane& from = octave < 0 ? work.picture : work.octaves[octave].layers[layer];
    if (from.pixels == nullptr) require("there is no picture");
    Out<int16_t> pixels =
        allocate<int16_t>({static_cast<size_t>(from.height), static_cast<size_t>(from.width)});
    for (int y = 0; y < from.height; ++y)
      std::copy_n(from.row(y), from.width, pixels.data() + static_cast<size_t>(y) * from.width);
    return pixels;
  }
};

void bind_model_parts(nb::module_& m) {
  nb::class_<Held<Projection>>(m, "Projection")
      .def("__init__", [](Held<Projection>* self, In<int16_t> matrix, In<int32_t> offset) {
        Held<Projection> held;
        held.part = {held.hold(matrix), held.hold(offset)};
        require(check(held.part));
        new (self) Held<Projection>(std::move(held));
      });
  nb::class_<Held<References>>(m, "References")
      .def("__init__", [](Held<References>* self, In<uint8_t> codes, In<int16_t> edges, int words) {
        Held<References> held;
        held.part = {held.hold(codes), held.hold(edges), words};
        require(check(held.part));
        new (self) Held<References>(std::move(held));
      });
  nb::class_<Held<Tree>>(m, "Tree").def(
      "__init__", [](Held<Tree>* self, In<uint8_t> codes, In<int8_t> splits) {
        Held<Tree> held;
        require(check_tree(held.hold(codes), held.hold(splits)));
        held.part = {codes.data(), splits.data(), static_cast<int>(codes.size() / kBlockBytes)};
        new (self) Held<Tree>(std::move(held));
      });
  nb::class_<Held<Library>>(m, "Library")
      .def("__init__", [](Held<Library>* self, In<uint8_t> codes, In<int8_t> splits,
                          In<uint32_t> poses, In<uint8_t> photos, In<int32_t> place_blocks,
                          In<int32_t> place_photos, In<int16_t> photo_sizes) {
        Held<Library> held;
        held.part = {held.hold(codes),      held.hold(splits),       held.hold(poses),
                     held.hold(photos),     held.hold(place_blocks), held.hold(place_photos),
                     held.hold(photo_sizes)};
        require(check(held.part));
        new (self) Held<Library>(std::move(held));
      });
  nb::class_<Signatures>(m, "Signatures")
      .def("__init__", [](Signatures* self, In<int16_t> rows, int words) {
        const Span<int16_t> span{rows.data(), rows.size()};
        require(check_signatures(span, words));
        new (self) Signatures(span, words);
      });
}

void bind_workspace(nb::module_& m) {
  const auto deadline = "deadline"_a = INFINITY;
  nb::class_<Worker>(m, "Workspace")
      .def(nb::init<const std::optional<std::string>&>(), "simd"_a = nb::none())
      .def_prop_ro("simd", [](const Worker& self) { return self.kernels.name; })
      .def("shrink", &Worker::shrink, "pixels"_a.noconvert(), "width"_a, "height"_a, "rows"_a = 16,
           deadline)
      .def(
          "detect",
          [](Worker& self, double until) {
            if (self.work.picture.pixels == nullptr) require("there is no picture");
            Unlocked unlocked;
            return self.kernels.detect(self.work, stop_at(until));
          },
          deadline)
      .def("describe", &Worker::describe, "count"_a, "projection"_a = nb::none(), deadline)
      .def("project",
           [](Worker& self, const Held<Projection>& projection,
              In<uint8_t, nb::shape<-1, kSiftSize>> descriptors) {
             Out<int8_t> projected = allocate<int8_t>({descriptors.shape(0), kDimensions});
             Unlocked unlocked;
             self.kernels.project(projection.part, descriptors.data(), descriptors.shape(0),
                                  projected.data());
             return projected;
           })
      .def("clear", [](Worker& self) { self.work.forget_keypoints(); })
      .def("load", &Worker::load, "projected"_a, "keypoints"_a = nb::none(), "width"_a = 640,
           "height"_a = 640)
      .def("measure", &Worker::measure, "references"_a, "assignments"_a, deadline)
      .def("compare", &Worker::compare, "signatures"_a, "signature"_a, deadline)
      .def("search", &Worker::search, "tree"_a, "margin"_a = kWholeTree)
      .def("verify", &Worker::verify, "library"_a, "background"_a, "places"_a, "margin"_a,
           "keypoints"_a = kMaxQueries, deadline)
      .def("positions", &Worker::positions)
      .def("plane", &Worker::plane, "octave"_a = -1, "layer"_a = 0)
      .def("keypoints",
           [](const Worker& self) {
             return copy_of<float>(self.work.keypoints.data(), {self.work.keypoints.size(), 4});
           })
      .def("descriptors", [](const Worker& self) {
        return copy_of<uint8_t>(self.work.descriptors.data(),
                                {self.work.descriptors.size() / kSiftSize, kSiftSize});
      });
}

}  // namespace

NB_MODULE(_core, m) {
  nb::set_leak_warnings(false);
  std::vector<std::string> paths;
  for (const Kernels* kernels : available_kernels()) paths.emplace_back(kernels->name);
  m.attr("SIMD_PATHS") = paths;
  m.attr("DIMENSIONS") = kDimensions;
  m.attr("LENGTH") = kLength;
  m.attr("BLOCK") = kBlock;
  m.attr("LEAF") = kLeaf;
  m.attr("EDGES") = kEdges;
  m.attr("MAX_QUERIES") = kMaxQueries;
  m.attr("MAX_SIDE") = kMaxSide;
  m.attr("MAX_WORKING_PIXELS") = kMaxWorkingPixels;
  m.attr("WHOLE_TREE") = kWholeTree;
  m.def("now_ms", now_ms);
  bind_model_parts(m);
  bind_workspace(m);
}
