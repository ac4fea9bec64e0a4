import contextlib
import hashlib
import json
import math
import zlib
from pathlib import Path

import cv2
import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load, save

from placeprint import ModelError, Recognizer, _core
from placeprint_export.exporting import export_model
from placeprint_trainer.run.model_file import encode_model
from support import train_model, write_places

FORMAT_1, FORMAT_2 = (Path(__file__).parents[1] / f"fixtures/format-{n}" for n in (1, 2))
DATA = (FORMAT_1 / "synthetic.places").read_bytes()
released = pytest.mark.parametrize("fixture", [FORMAT_1, FORMAT_2], ids=lambda path: path.name)


def open_bytes(folder, data):
    (folder / "m.places").write_bytes(data)
    return Recognizer(folder / "m.places", math.inf)


def manifest_of(data):
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return json.loads(header["__metadata__"]["placeprint"])


def resealed(data, changes=None, **arrays):
    """The model with other contents, and a checksum that is right for them."""
    manifest, arrays = manifest_of(data) | (changes or {}), load(data) | arrays
    if manifest_of(data)["format"] > 1:
        with contextlib.suppress(ValueError):  # JSON that no writer would give
            return encode_model(manifest, arrays)
    mark = np.full(32, 0xA5, np.uint8)
    before, _, after = save(
        arrays | {"checksum": mark}, {"placeprint": json.dumps(manifest)}
    ).partition(mark.tobytes())
    return before + hashlib.sha256(before + after).digest() + after


@pytest.fixture(scope="module")
def latest(tmp_path_factory):
    """A small model of this format, whose trees have a weight."""
    folder = tmp_path_factory.mktemp("latest")
    pictures = {name: cv2.imread(str(FORMAT_1 / f"{name}.png")) for name in ("first", "second")}
    train_model(write_places(folder / "photos", pictures), folder)
    data = export_model(folder / "run", folder / "small.places", 130_000).data
    settings = manifest_of(data)["settings"] | {"tree_weight": 0.001}
    return resealed(data, {"settings": settings}, scorer=np.frombuffer(_core.SCORER, np.uint8))


@pytest.fixture(scope="module", params=[1, 2, 3])
def data(request, latest):
    return [DATA, (FORMAT_2 / "synthetic.places").read_bytes(), latest][request.param - 1]


def refused_or_usable(folder, data):
    try:
        recognizer = open_bytes(folder, data)
    except ModelError as error:
        assert "m.places: " in str(error)
    else:
        assert recognizer.recognize(FORMAT_1 / "first.png").place in (None, *recognizer.places)


def assert_gives_the_expected_answers(path, fixture):
    recognizer = Recognizer(path, math.inf)
    expected = json.loads((fixture / "expected.json").read_text("utf-8"))
    assert recognizer.places == expected["places"]
    for name, answer in expected["answers"].items():
        result = recognizer.recognize(fixture / name)
        found = vars(result) | {"spots": len(result.spots)}
        assert {field: found[field] for field in answer} == answer


@released
def test_a_model_of_a_released_format_opens(fixture):
    assert_gives_the_expected_answers(fixture / "synthetic.places", fixture)


@released
def test_a_run_folder_of_a_released_format_exports(tmp_path, fixture):
    export_model(fixture / "run", tmp_path / "again.places")
    assert_gives_the_expected_answers(tmp_path / "again.places", fixture)


def test_keypoints_of_format_1_stay_marked_as_the_first_extractor_s(tmp_path, latest):
    again = export_model(FORMAT_1 / "run", tmp_path / "again.places").manifest
    assert (again["format"], again["extractor"], manifest_of(latest)["extractor"]) == (3, 1, 2)


def test_what_a_later_release_may_add_is_skipped_unless_it_is_required(tmp_path, latest):
    def answer(data):
        return open_bytes(tmp_path, data).recognize(FORMAT_1 / "first.png")

    later = resealed(latest, {"sounds": [1, {"a": None}]}, sound_waves=np.zeros(5))
    assert answer(later) == answer(latest) and answer(latest).place == "first"
    for changes, cause in [
        ({"requires": ["rungs", "sounds"]}, 'needs the section "sounds".*Upgrade'),
        ({"extractor": 3}, "extractor 3, which is newer.*Upgrade"),
    ]:
        with pytest.raises(ModelError, match=cause):
            open_bytes(tmp_path, resealed(later, changes))


@given(st.floats(0, 1, exclude_max=True))
def test_a_cut_model_is_refused(tmp_path, data, share):
    with pytest.raises(ModelError, match="cut short"):
        open_bytes(tmp_path, data[: max(40, int(share * len(data)))])


@given(st.integers(0, 5000) | st.integers(0, 10**6), st.integers(1, 255))
def test_any_altered_byte_is_refused(tmp_path, data, at, flip):
    altered = bytearray(data)
    altered[at % len(data)] ^= flip
    with pytest.raises(ModelError):
        open_bytes(tmp_path, altered)


@pytest.mark.parametrize("level", [0, 1, 9])
@pytest.mark.parametrize("strategy", [zlib.Z_DEFAULT_STRATEGY, zlib.Z_FIXED, zlib.Z_RLE])
def test_the_trees_unpack_as_zlib_packed_them(tmp_path, latest, level, strategy):
    trees, packer = (
        zlib.decompress(load(latest)["trees"]),
        zlib.compressobj(level, strategy=strategy),
    )
    packed = np.frombuffer(packer.compress(trees) + packer.flush(), np.uint8)
    assert open_bytes(tmp_path, resealed(latest, trees=packed)).model.core.trees() == trees


def test_each_refusal_names_its_cause(tmp_path, latest):
    for data, cause in [
        (b"", "not a placeprint model"),
        (save({"weights": np.zeros(3)}), "not a placeprint model"),
        (DATA + b"\n", "checksum"),
        (resealed(latest, {"format": 4}), "format 4, which is newer"),
        (resealed(latest, {"places": ["a", "a"]}), "one name"),
        (
            resealed(latest, trees=np.frombuffer(zlib.compress(bytes(10**8)), np.uint8)),
            "more than their limit",
        ),
    ]:
        with pytest.raises(ModelError, match=cause):
            open_bytes(tmp_path, data)
    with pytest.raises(ModelError, match="is a folder"):
        Recognizer(tmp_path)
    with pytest.raises(ModelError, match="No such file"):
        Recognizer(tmp_path / "missing")


LATER_ARRAYS = "traits", "edge_maps", "photo_edges", "strangers", "scorer"


@pytest.mark.parametrize("name", [*sorted(load(DATA).keys() - {"checksum"}), *LATER_ARRAYS])
@given(
    st.sampled_from(["one", "all", "shorter", "longer", "flat", "wide", "type"]),
    st.integers(0, 10**6),
)
def test_wrong_arrays_under_a_right_checksum_never_crash(tmp_path, latest, name, change, seed):
    data = DATA if seed % 3 == 0 and name in load(DATA) else latest
    array, rng = load(data)[name].copy(), np.random.default_rng(seed)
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
    refused_or_usable(tmp_path, resealed(data, **{name: forms.get(change, array).copy()}))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("01a"), inner),
    max_leaves=5,
)


@given(st.data(), JSON | st.integers(0, 5000) | st.floats(0, 1e9))
@settings(max_examples=200)
def test_a_wrong_manifest_never_crashes(tmp_path, data, choices, value):
    manifest = manifest_of(data)
    tables = [manifest, manifest["settings"], *manifest["settings"].get("rungs", [])[::2]]
    table = choices.draw(st.sampled_from(tables))
    table[choices.draw(st.sampled_from(sorted(table)))] = value
    refused_or_usable(tmp_path, resealed(data, manifest))


def with_trees(data, change):
    graph = onnx.load_from_string(zlib.decompress(load(data)["trees"]))
    change(graph.graph)
    return resealed(data, trees=np.frombuffer(zlib.compress(graph.SerializeToString()), np.uint8))


@given(st.integers(0, 11), st.integers(0, 999), st.integers(-3, 300) | st.integers(-(2**62), 2**62))
def test_wrong_tree_indexes_never_crash(tmp_path, latest, attribute, at, value):
    def change(graph):
        own = graph.node[0].attribute[attribute]
        if own.ints:
            own.ints[at % len(own.ints)] = value
        else:
            own.i = value

    refused_or_usable(tmp_path, with_trees(latest, change))


def test_no_graph_but_one_ensemble_is_run(tmp_path, latest):
    def add_node(graph):
        graph.node[0].output[0] = "between"
        graph.node.append(onnx.helper.make_node("Identity", ["between"], ["votes"]))

    def add_data(graph):
        graph.initializer.append(onnx.numpy_helper.from_array(np.zeros(1), "extra"))

    assert open_bytes(tmp_path, with_trees(latest, lambda graph: None)).places == [
        "first",
        "second",
    ]
    for change in add_node, add_data:
        with pytest.raises(ModelError, match="not one ensemble"):
            open_bytes(tmp_path, with_trees(latest, change))
