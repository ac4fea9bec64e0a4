"""The trained network in whole numbers, as an ONNX file (docs/format.md).

Every value in the graph is a whole number that floats hold exactly, so onnxruntime gives the
engine's very bits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_BLOCK = 16
_MIDDLE = 64
"""The level of a flat picture, and so of the first layer's padding."""
_MOST_ACTIVE = 127


class WholeLayer(NamedTuple):
    weights: NDArray[np.int64]
    """(outputs, inputs, size, size), from -8 to 7, with outputs in whole blocks of 16."""
    factors: NDArray[np.int16]
    biases: NDArray[np.int16]
    stride: int
    joined: int = -1


def _in_blocks(codes: NDArray[Any]) -> NDArray[np.uint8]:
    """(16 n, 4 rows) codes from 0 to 15, laid out as blocks of keypoints are."""
    return (
        codes.reshape(-1, _BLOCK, codes.shape[1] // 4, 2, 2).transpose(0, 2, 1, 4, 3).astype("u1")
    )


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.arrays: dict[str, TensorProto] = {}

    def array(self, values: NDArray[Any], name: str = "") -> str:
        name = name or f"{values.dtype}{values.tolist()}"
        self.arrays[name] = numpy_helper.from_array(values, name)
        return name

    def nibbles(self, codes: NDArray[np.uint8], name: str) -> str:
        packed = (codes[..., 0] | codes[..., 1] << 4).tobytes()
        self.arrays[name] = helper.make_tensor(name, TensorProto.UINT4, codes.shape, packed, True)
        return self.add("DequantizeLinear", name, self.array(np.array(1, np.float32)))

    def add(self, kind: str, *inputs: str | float, name: str = "", **settings: Any) -> str:
        names = [x if isinstance(x, str) else self.array(np.array(float(x))) for x in inputs]
        name = name or str(len(self.nodes))
        self.nodes.append(helper.make_node(kind, names, [name], **settings))
        return name

    def layer(self, values: str, layer: WholeLayer, number: int) -> str:
        outputs, inputs, size, _ = layer.weights.shape
        codes = _in_blocks(layer.weights.transpose(0, 2, 3, 1).reshape(outputs, -1) + 8)
        weights = self.add(
            "Transpose", self.nibbles(codes, f"weights.{number}"), perm=[0, 2, 1, 4, 3]
        )
        weights = self.add("Reshape", weights, self.array(np.array([outputs, size, size, inputs])))
        weights = self.add("Sub", weights, self.array(np.array(8, np.float32)))
        weights = self.add("Transpose", weights, perm=[0, 3, 1, 2])
        pads = [int(size == 3)] * 4
        sums = self.add("Conv", values, weights, strides=[layer.stride] * 2, pads=pads)
        sums, factors, biases = (
            self.add("Cast", name, to=TensorProto.DOUBLE)
            for name in (
                sums,
                self.array(layer.factors[:, None, None], f"factors.{number}"),
                self.array(layer.biases[:, None, None], f"biases.{number}"),
            )
        )
        scaled = self.add("Div", self.add("Add", self.add("Mul", sums, factors), 1 << 14), 1 << 15)
        return self.add("Add", self.add("Floor", scaled), biases)

    def joined(self, near: str, wide: str) -> str:
        scales = self.array(np.array([1, 1, 2, 2], np.float32))
        mode = {"mode": "linear", "coordinate_transformation_mode": "asymmetric"}
        doubled = self.add("Resize", wide, "", scales, **mode)
        rounded = self.add("Floor", self.add("Add", doubled, self.array(np.array(0.5, np.float32))))
        return self.add("Concat", near, rounded, axis=1)


def as_onnx(layers: list[WholeLayer], codebook: NDArray[np.int64]) -> bytes:
    """`codebook` is (words, 48) codes from 0 to 15."""
    graph, outputs = _Graph(), list[str]()
    margin = graph.array(np.array([0, 0, 1, 1, 0, 0, 1, 1]))
    values = graph.add("Pad", "level", margin, graph.array(np.array(_MIDDLE, np.float32)))
    for number, layer in enumerate(layers):
        if layer.joined >= 0:
            values = graph.joined(outputs[layer.joined], values)
        values, last = graph.layer(values, layer, number), layer is layers[-1]
        values = values if last else graph.add("Clip", values, 0, _MOST_ACTIVE)
        values = graph.add("Cast", values, to=TensorProto.FLOAT, name="cells" * last)
        outputs.append(values)
    plan = [(layer.weights.shape[2], layer.stride, layer.joined) for layer in layers]
    graph.add("Identity", graph.array(np.array(plan, np.int16), "plan"), name="layers")
    graph.add("Identity", graph.nibbles(_in_blocks(codebook), "codebook"), name="words")
    described = helper.make_tensor_value_info
    whole = helper.make_graph(
        graph.nodes,
        "placeprint",
        [described("level", TensorProto.FLOAT, [1, 1, "height", "width"])],
        [
            described("cells", TensorProto.FLOAT, [1, len(layers[-1].factors), "rows", "columns"]),
            described("layers", TensorProto.INT16, [len(layers), 3]),
            described("words", TensorProto.FLOAT, _in_blocks(codebook).shape),
        ],
        [*graph.arrays.values()],
    )
    opsets = [helper.make_opsetid("", 21)]
    return bytes(helper.make_model(whole, opset_imports=opsets, ir_version=10).SerializeToString())
