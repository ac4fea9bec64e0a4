// The kernels one by one, for the trainer and the tests. Each runs with the GIL released.
#include <cmath>

#include "bindings/python.h"
#include "budget/plan.h"
#include "data/traits.h"
#include "enrol/alignment.h"
#include "features/queries.h"
#include "shortlist/encoding.h"
#include "shortlist/shortlist.h"
#include "verify/edges.h"
#include "verify/matching.h"
#include "verify/rarity.h"

namespace placeprint {
namespace {

// A checked part of a model, with the arrays that it points into.
template <typename Part>
struct Held {
  Part part{};
  std::vector<nb::ndarray<nb::ro>> arrays;
  std::vector<double> scales;  // of signatures

  template <typename T>
  Span<T> hold(const In<T>& array) {
    if (reinterpret_cast<uintptr_t>(array.data()) % alignof(T) != 0)
      require("an array is misaligned");
    arrays.emplace_back(array);
    return {array.data(), array.size()};
  }
};

// A workspace and the kernels that work on it. One thread uses it at a time.
struct Worker {
  const Kernels& kernels;
  Workspace work;

  explicit Worker(const std::optional<std::string>& simd) : kernels(kernels_named(simd)) {}

  void shrink(const Pixels& pixels, int width, int height, int rows) {
    const Frame frame = frame_of(pixels);
    const FramePlan plan{width, height, rows};
    require(check(frame, plan));
    Unlocked unlocked;
    kernels.shrink(work, frame, plan, {});
  }

  void detect(bool upright) {
    if (work.picture.pixels == nullptr) require("there is no picture");
    Unlocked unlocked;
    work.aspect = {upright ? 0 : Aspect::kOwnAngle};
    kernels.detect(work, upright ? Octaves::kCoarse : Octaves::kChained, {});
    if (upright) kernels.detect(work, Octaves::kFinest, {});
  }

  void turn(int angle) { set_aspect(work, {angle < 0 ? Aspect::kOwnAngle : angle % kTurn}); }

  std::pair<size_t, size_t> describe(int count) {
    Unlocked unlocked;
    kernels.describe(work, count, {});
    return {work.keypoints.size(), work.extrema.size()};
  }

  void load(const Projected& projected, const std::optional<Keypoints>& keypoints, int width,
            int height) {
    const size_t count = projected.shape(0);
    if (work.queries.size() + count > kMaxQueries)
      require("too many descriptors for one workspace");
    if (keypoints && keypoints->shape(0) != count) require("each descriptor needs one keypoint");
    if (!work.extrema.empty()) work.forget_keypoints();
    work.picture = {nullptr, width, height, 0};
    work.keypoints.resize(work.queries.size() + count, Keypoint{0, 0, 1, 0});
    if (keypoints) std::copy_n(checked(*keypoints).data, count, work.keypoints.end() - count);
    add_queries(work, projected.data(), count);
  }

  nb::tuple measure(const Held<References>& references, int assignments) {
    const References& part = references.part;
    Out<float> profiles = allocate<float>({1, static_cast<size_t>(kProfileSize * part.chosen())});
    Out<int16_t> signature = allocate<int16_t>({static_cast<size_t>(part.words), kWordParts});
    int held;
    {
      Unlocked unlocked;
      kernels.measure(work, part, std::clamp(assignments, 0, 8), {});
      write_profiles(work, profiles.data());
      held = write_signature(work, part, signature.data());
    }
    return nb::make_tuple(profiles, signature, held);
  }

  // Each stored signature's similarity, from 0 to 1, as the shortlist has it.
  Out<double> compare(const Held<Signatures>& held, const In<int16_t>& signature) {
    const Signatures& stored = held.part;
    if (signature.size() != static_cast<size_t>(stored.words) * kWordParts)
      require("the signature has the wrong size");
    Out<double> similarity = allocate<double>({static_cast<size_t>(stored.count)});
    Unlocked unlocked;
    const std::vector<int16_t> own =
        signatures_by_part({signature.data(), signature.size()}, stored.words);
    const std::vector<double> all = similarities(kernels, own.data(), stored, held.scales);
    std::copy(all.begin(), all.end(), similarity.data());
    return similarity;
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

  // The evidence, the inliers as rows of the queries, the outline, and what `same_view` gives.
  nb::tuple match(const Held<Library>& library, const Held<Tree>& background, int place,
                  int margin) {
    if (place < 0 || place >= library.part.places()) require("there is no such place");
    Fit fit;
    pp_point corners[4] = {};
    std::vector<int32_t> inliers;
    std::optional<Warp> same;
    {
      Unlocked unlocked;
      margin = std::clamp(margin, 0, kWholeTree);
      find_rivals(kernels, work, background.part, kMaxQueries, margin, {});
      match_place(kernels, work, library.part[place], kMaxQueries, margin, fit, {});
      for (const int i : work.kept) inliers.push_back(work.matches.query[i]);
      if (!inliers.empty()) outline_of(library.part[place], fit, corners);
      same = same_view(work, library.part[place], fit);
    }
    return nb::make_tuple(fit.evidence, copy_of<int32_t>(inliers.data(), {inliers.size()}),
                          copy_of<float>(reinterpret_cast<const float*>(corners), {4, 2}),
                          same ? nb::cast(copy_of<double>(same->h, {3, 3})) : nb::none());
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
                          In<int32_t> place_photos, In<int16_t> photo_sizes, In<uint8_t> traits,
                          In<int32_t> turning_blocks) {
        Held<Library> held;
        held.part = {held.hold(codes),       held.hold(splits),       held.hold(poses),
                     held.hold(photos),      held.hold(place_blocks), held.hold(place_photos),
                     held.hold(photo_sizes), held.hold(traits),       held.hold(turning_blocks)};
        require(check(held.part));
        new (self) Held<Library>(std::move(held));
      });
  nb::class_<Held<Signatures>>(m, "Signatures")
      .def("__init__", [](Held<Signatures>* self, In<int16_t> lanes, int count, int words) {
        Held<Signatures> held;
        held.part = {held.hold(lanes), count, words};
        require(check(held.part));
        held.scales = scales_of(held.part);
        new (self) Held<Signatures>(std::move(held));
      });
}

void bind_packing(nb::module_& m) {
  m.def("pack_blocks", [](const Projected& rows) {
    if (rows.shape(0) % kBlock != 0) require("the rows are not whole blocks");
    Out<uint8_t> blocks = allocate<uint8_t>({rows.shape(0) / kBlock, kBlockBytes});
    for (size_t i = 0; i < rows.shape(0); ++i)
      write_codes(rows.data() + i * kDimensions, blocks.data(), i);
    return blocks;
  });
  m.def("unpack_blocks", [](const In<uint8_t, nb::shape<-1, kBlockBytes>>& blocks) {
    Out<int8_t> rows = allocate<int8_t>({blocks.shape(0) * kBlock, kDimensions});
    for (size_t i = 0; i < rows.shape(0); ++i)
      read_codes(blocks.data(), i, rows.data() + i * kDimensions);
    return rows;
  });
  m.def("pack_tree", [](const Projected& rows) {
    if (rows.shape(0) > size_t{kMaxTreeBlocks} * kBlock) require("a kd-tree is too large");
    const PackedTree tree = (Unlocked(), PackedTree({rows.data(), rows.size()}));
    const size_t blocks = tree.order.size() / kBlock;
    return nb::make_tuple(copy_of<uint8_t>(tree.codes.data(), {blocks, kBlockBytes}),
                          copy_of<int8_t>(tree.splits.data(), {blocks, 2}),
                          copy_of<int32_t>(tree.order.data(), {tree.order.size()}));
  });
  m.def("signatures_by_part", [](const In<int16_t, nb::shape<-1, -1, kWordParts>>& rows) {
    const size_t words = rows.shape(1);
    const std::vector<int16_t> lanes =
        signatures_by_part({rows.data(), rows.size()}, static_cast<int>(words));
    return copy_of<int16_t>(lanes.data(), {lanes.size()});
  });
}

void bind_workspace(nb::module_& m) {
  nb::class_<Worker>(m, "Workspace")
      .def(nb::init<const std::optional<std::string>&>(), "simd"_a = nb::none())
      .def_prop_ro("simd", [](const Worker& self) { return self.kernels.name; })
      .def("shrink", &Worker::shrink, "pixels"_a.noconvert(), "width"_a, "height"_a,
           "rows"_a = kMaxRows)
      .def("detect", &Worker::detect, "upright"_a = false)
      .def("turn", &Worker::turn, "angle"_a)
      .def("describe", &Worker::describe, "count"_a)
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
      .def("measure", &Worker::measure, "references"_a, "assignments"_a)
      .def("compare", &Worker::compare, "signatures"_a, "signature"_a)
      .def("search", &Worker::search, "tree"_a, "margin"_a = kWholeTree)
      .def("match", &Worker::match, "library"_a, "background"_a, "place"_a, "margin"_a)
      .def("rate",
           [](const Worker& self, const Held<Library>& library, const Held<Tree>& background,
              int place) {
             if (place < 0 || place >= library.part.places()) require("there is no such place");
             const std::vector<uint8_t> traits =
                 (Unlocked(), rate_keypoints(self.kernels, library.part[place], background.part));
             return copy_of<uint8_t>(traits.data(), {traits.size()});
           })
      .def("edge_map",
           [](const Worker& self) {
             if (self.work.octaves.empty()) return allocate<uint16_t>({0});
             const std::vector<uint16_t> cells =
                 (Unlocked(), EdgeComparer().map_of(self.kernels, self.work));
             return copy_of<uint16_t>(cells.data(), {cells.size()});
           })
      .def("plane", &Worker::plane, "octave"_a = -1, "layer"_a = 0)
      .def("keypoints",
           [](const Worker& self) {
             return copy_of<float>(reinterpret_cast<const float*>(self.work.keypoints.data()),
                                   {self.work.keypoints.size(), 4});
           })
      .def("descriptors", [](const Worker& self) {
        return copy_of<uint8_t>(self.work.descriptors.data(),
                                {self.work.descriptors.size() / kSiftSize, kSiftSize});
      });
}

}  // namespace

void bind_kernels(nb::module_& m) {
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
  m.attr("PRINTED") = Traits::kPrinted;
  m.attr("POSITION_RANGE") = std::pair(kLeastPosition, kMostPosition);
  m.def("working_size", [](int width, int height, double side, double enlargement) {
    const FramePlan plan = working_size(width, height, side, enlargement);
    return std::pair(plan.width, plan.height);
  });
  bind_model_parts(m);
  bind_packing(m);
  bind_workspace(m);
}

}  // namespace placeprint
