import json
import math
import zlib
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load, save

from placeprint import ModelError, Recognizer
from placeprint.forest import unpack_trees
from placeprint.model import Arrays
from placeprint.model_file import encode_model, read_model, seal
from placeprint_export.exporting import export_model

FORMAT_1 = Path(__file__).parents[1] / "fixtures/format-1"
MODEL = FORMAT_1 / "synthetic.places"
DATA = MODEL.read_bytes()
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text("utf-8"))


def open_bytes(folder, data):
    (folder / "m.places").write_bytes(data)
    return Recognizer(folder / "m.places", math.inf)


def manifest():
    return json.loads(
        json.loads(DATA[8 : 8 + int.from_bytes(DATA[:8], "little")])["__metadata__"]["placeprint"]
    )


def resealed(manifest_=None, **arrays):
    """The model with other contents, and a checksum that is right for them."""
    data = bytearray(save(load(DATA) | arrays, {"placeprint": json.dumps(manifest_ or manifest())}))
    seal(data)
    return data


def refused_or_usable(folder, data):
    try:
        recognizer = open_bytes(folder, data)
    except ModelError as error:
        assert "m.places: " in str(error)
    else:
        assert recognizer.recognize(FORMAT_1 / "first.png").place in (None, *recognizer.places)


def assert_gives_the_expected_answers(path):
    recognizer = Recognizer(path, math.inf)
    assert recognizer.places == EXPECTED["places"]
    for name, expected in EXPECTED["answers"].items():
        result = recognizer.recognize(FORMAT_1 / name)
        assert {"place": result.place, "reason": result.reason, "info": result.info} == expected


def test_a_model_of_format_1_opens():
    assert_gives_the_expected_answers(MODEL)


def test_a_run_folder_of_format_1_exports(tmp_path):
    export_model(FORMAT_1 / "run", tmp_path / "again.places")
    assert_gives_the_expected_answers(tmp_path / "again.places")


def test_a_model_is_read_through_read_only_views_and_written_back_the_same(model):
    loaded = read_model(model)
    assert not any(
        array.flags.writeable or array.flags.owndata for array in vars(loaded.arrays).values()
    )
    assert encode_model(loaded) == model.read_bytes()


@given(st.integers(40, len(DATA) - 1))
def test_a_cut_model_is_refused(tmp_path, length):
    with pytest.raises(ModelError, match="cut short"):
        open_bytes(tmp_path, DATA[:length])


@given(st.integers(0, 2500) | st.integers(0, len(DATA) - 1), st.integers(1, 255))
def test_any_altered_byte_is_refused(tmp_path, at, flip):
    data = bytearray(DATA)
    data[at] ^= flip
    with pytest.raises(ModelError):
        open_bytes(tmp_path, data)


def test_each_refusal_names_its_cause(tmp_path):
    for data, cause in [
        (b"", "not a placeprint model"),
        (save({"weights": np.zeros(3)}), "not a placeprint model"),
        (DATA + b"\n", "checksum"),
        (resealed(manifest() | {"format": 2}), "format 2, which is newer"),
        (resealed(manifest() | {"places": ["a", "a"]}), "one name"),
        (
            resealed(trees=np.frombuffer(zlib.compress(bytes(10**8)), np.uint8)),
            "more than their limit",
        ),
    ]:
        with pytest.raises(ModelError, match=cause):
            open_bytes(tmp_path, data)
    with pytest.raises(ModelError, match="is a folder"):
        Recognizer(tmp_path)
    with pytest.raises(ModelError, match="No such file"):
        Recognizer(tmp_path / "missing")


@pytest.mark.parametrize("name", [array.name for array in fields(Arrays)])
@given(
    st.sampled_from(["one", "all", "shorter", "longer", "flat", "wide", "type"]),
    st.integers(0, 10**6),
)
def test_wrong_arrays_under_a_right_checksum_never_crash(tmp_path, name, change, seed):
    array, rng = load(DATA)[name].copy(), np.random.default_rng(seed)
    noise = np.frombuffer(rng.bytes(array.nbytes), array.dtype).reshape(array.shape)
    at = seed % array.size
    array.flat[at] = noise.flat[at] if change == "one" else array.flat[at]
    forms = {
        "all": noise,
        "shorter": array[: seed % len(array)],
        "longer": np.concatenate([array, noise]),
        "flat": array.ravel(),
        "wide": array[:, None],
        "type": np.zeros(array.shape, np.int64),
    }
    refused_or_usable(tmp_path, resealed(**{name: forms.get(change, array).copy()}))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("01a"), inner),
    max_leaves=5,
)


@given(st.sampled_from(list(manifest())), JSON)
def test_a_wrong_manifest_never_crashes(tmp_path, key, value):
    refused_or_usable(tmp_path, resealed(manifest() | {key: value}))


@given(
    st.sampled_from(list(manifest()["settings"])), JSON | st.integers(0, 5000) | st.floats(0, 1e9)
)
def test_wrong_settings_never_crash(tmp_path, key, value):
    refused_or_usable(
        tmp_path, resealed(manifest() | {"settings": manifest()["settings"] | {key: value}})
    )


def with_trees(change):
    model = read_model(MODEL)
    graph = onnx.load_from_string(unpack_trees(model.arrays.trees))
    change(graph.graph)
    trees = np.frombuffer(zlib.compress(graph.SerializeToString()), np.uint8)
    return encode_model(replace(model, arrays=replace(model.arrays, trees=trees)))


@given(st.integers(0, 11), st.integers(0, 999), st.integers(-3, 300) | st.integers(-(2**62), 2**62))
def test_wrong_tree_indexes_never_crash(tmp_path, attribute, at, value):
    def change(graph):
        own = graph.node[0].attribute[attribute]
        if own.ints:
            own.ints[at % len(own.ints)] = value
        else:
            own.i = value

    refused_or_usable(tmp_path, with_trees(change))


def test_no_graph_but_one_ensemble_is_run(tmp_path):
    def add_node(graph):
        graph.node[0].output[0] = "between"
        graph.node.append(onnx.helper.make_node("Identity", ["between"], ["votes"]))

    def add_data(graph):
        graph.initializer.append(onnx.numpy_helper.from_array(np.zeros(1), "extra"))

    assert open_bytes(tmp_path, with_trees(lambda graph: None)).places == EXPECTED["places"]
    for change in add_node, add_data:
        with pytest.raises(ModelError, match="not one ensemble"):
            open_bytes(tmp_path, with_trees(change))
