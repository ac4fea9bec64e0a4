// The network by itself, for the trainer, the exporter, the benchmarks and the tests.
#include "bindings/python.h"
#include "format/network.h"
#include "shortlist/cells.h"

namespace placeprint {
namespace {

// One thread uses it at a time.
struct OpenNetwork {
  OpenNetwork(const nb::bytes& bytes, const std::optional<std::string>& simd)
      : onnx(bytes), kernels(kernels_named(simd)) {
    require(read_network({static_cast<const uint8_t*>(onnx.data()), onnx.size()}, network));
  }

  void shrink(const Pixels& pixels, int width, int height) {
    const Frame frame = frame_of(pixels);
    const FramePlan plan{width, height, kMaxRows};
    require(check(frame, plan));
    Unlocked unlocked;
    kernels.shrink(work, frame, plan, {});
  }

  // Of a photo at its working size.
  Out<uint16_t> stored(const Pixels& pixels, int width, int height) {
    shrink(pixels, width, height);
    const std::vector<uint16_t> words = (Unlocked(), cells.stored(kernels, network, work.picture));
    return copy_of<uint16_t>(words.data(), {words.size()});
  }

  // The network's input with its margin, and each cell's descriptor and worth.
  nb::tuple run(const Pixels& pixels, int width, int height) {
    shrink(pixels, width, height);
    cells.describe(kernels, network, work.picture, {});
    if (cells.queries().size == 0) require("the picture is too thin for the network");
    const CellField& field = cells.field;
    const size_t rows = field.rows, columns = field.columns;
    return nb::make_tuple(
        copy_of<int16_t>(field.levels.data(), {rows * kCellSide + 2, columns * kCellSide + 16}),
        copy_of<int8_t>(field.descriptors.data(), {rows, columns, kDimensions}),
        copy_of<int16_t>(field.worths.data(), {rows, columns}));
  }

  nb::bytes onnx;
  const Kernels& kernels;
  Network network;
  Workspace work;
  Cells cells;
};

}  // namespace

void bind_network(nb::module_& m) {
  m.attr("CELL_LENGTH") = kCellLength;
  m.attr("CELL_LEAF_WORDS") = StoredCells::kLeafWords;
  nb::class_<OpenNetwork>(m, "Network")
      .def(nb::init<const nb::bytes&, const std::optional<std::string>&>(), "onnx"_a,
           "simd"_a = nb::none())
      .def_prop_ro("head_words",
                   [](const OpenNetwork& self) { return StoredCells::head(self.network); })
      .def("stored", &OpenNetwork::stored)
      .def("run", &OpenNetwork::run);
}

}  // namespace placeprint
