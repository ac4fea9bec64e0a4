"""The network in the engine: its sums, its file and its stored cells, on synthetic pictures."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from placeprint import _core
from placeprint.errors import ModelError
from placeprint_bench.network.onnx_file import WholeLayer, as_onnx
from placeprint_export.exporting import check_network
from placeprint_trainer.engine import NETWORK, cell_words
from placeprint_trainer.views.textures import texture


def picture(width=640, height=480):
    return texture(np.random.default_rng(1), width, height)


def edited(name, change):
    model = onnx.load_from_string(NETWORK)
    (tensor,) = (own for own in model.graph.initializer if own.name == name)
    tensor.raw_data = change(numpy_helper.to_array(tensor).copy()).tobytes()
    return model.SerializeToString()


@pytest.mark.parametrize("simd", _core.SIMD_PATHS)
@pytest.mark.parametrize("size", [(640, 480), (360, 640), (640, 30), (60, 60)])
def test_it_gives_onnxruntime_s_sums(simd, size):
    check_network(NETWORK, picture(*size), simd)


def test_every_form_of_the_kernels_gives_the_same_levels_and_cells():
    first, *others = (
        _core.Network(NETWORK, simd).run(picture(333, 517), 333, 517) for simd in _core.SIMD_PATHS
    )
    assert others and all(map(np.array_equal, first * len(others), sum(others, ())))


@pytest.mark.parametrize("period", [1, 2, 4, 8, 16])
def test_no_sum_overflows_on_the_starkest_patterns(period):
    y, x = np.indices((240, 320)) // period
    for pattern in x % 2, y % 2, (x + y) % 2, (x % 5 == 0) & (y % 5 == 0):
        check_network(NETWORK, (255 * pattern).astype(np.uint8))


def test_a_graph_that_the_engine_would_run_otherwise_is_caught():
    model = onnx.load_from_string(NETWORK)
    next(node for node in model.graph.node if node.op_type == "Floor").op_type = "Ceil"
    with pytest.raises(ModelError, match="differ"):
        check_network(model.SerializeToString(), picture())


@pytest.mark.parametrize("simd", _core.SIMD_PATHS)
def test_the_layers_are_data(simd):
    rng = np.random.default_rng(0)

    def layer(inputs, outputs, size, stride, joined=-1):
        factors, biases = (rng.integers(*own, outputs, np.int16) for own in ((-900, 900), (0, 60)))
        weights = rng.integers(-8, 8, (outputs, inputs, size, size))
        return WholeLayer(weights, factors, biases, stride, joined)

    layers = [layer(1, 32, 4, 2), layer(32, 48, 3, 2), layer(48, 16, 1, 2), layer(16, 16, 3, 2)]
    other = as_onnx([*layers, layer(32, 64, 3, 1, 2)], rng.integers(16, size=(64, 48)))
    check_network(other, picture(), simd)


def with_value(at, value):
    def change(array):
        array[at] = value
        return array

    return change


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("plan", with_value((0, 0), 3)),
        ("plan", with_value((2, 1), 2)),
        ("plan", with_value((2, 1), 0)),
        ("plan", with_value((-2, 2), 1)),
        ("plan", with_value((-2, 2), 30)),
        ("plan", with_value((-2, 2), -1)),
        ("plan", lambda plan: plan[:-1]),
        ("factors.3", lambda factors: factors[:-16]),
        ("factors.3", with_value(0, -32768)),
        ("biases.3", lambda biases: biases[:-1]),
        ("weights.3", lambda weights: np.zeros(7, np.uint8)),
        ("codebook", lambda words: np.zeros(384, np.uint8)),
    ],
)
def test_layers_that_do_not_fit_together_are_refused(name, change):
    with pytest.raises(ValueError, match="network"):
        _core.Network(edited(name, change))


def test_the_file_and_a_photo_s_cells_are_small():
    signature, cells = np.split(
        _core.Network(NETWORK).stored(picture(), 640, 480), [cell_words(NETWORK, 0)]
    )
    assert len(NETWORK) <= 200_000 and 0 < cells.nbytes <= 5000 and signature.nbytes <= 1600


def test_stored_cells_are_the_best_at_two_bits_a_value():
    network = _core.Network(NETWORK)
    _, descriptors, worths = network.run(picture(), 640, 480)
    leaf = network.stored(picture(), 640, 480)[network.head_words :][: _core.CELL_LEAF_WORDS]
    codes, places = np.split(leaf.view(np.uint8), [768])
    blocks = np.concatenate([codes & 0x33, codes >> 2 & 0x33]) * 3 + 0x33
    best = np.argsort(-worths.ravel(), kind="stable")[:64]
    expected = descriptors.reshape(-1, 48)[best].clip(-48, 47) // 24 * 24 + 12
    assert np.array_equal(_core.unpack_blocks(blocks.reshape(4, 384)), expected)
    centres = (8 * np.column_stack([best % 40, best // 40]) + 1) / (320, 240)
    assert np.abs(places.reshape(64, 2) + 0.5 - 256 * centres).max() <= 0.51


@pytest.mark.parametrize("size", [(640, 1), (3, 640), (15, 15)])
def test_a_sliver_has_no_cells(size):
    assert _core.Network(NETWORK).stored(picture(*size), *size).size == 0
