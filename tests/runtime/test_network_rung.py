"""What the network adds to a model and to its answers."""

import math

import cv2
import numpy as np
import onnx
import pytest
from safetensors.numpy import load as arrays_of

from placeprint import Recognizer, _core
from placeprint.model import Model
from placeprint.pictures.folders import photos_in
from placeprint.pictures.frames import as_frame
from placeprint_bench.town import facade, photograph, place_name
from placeprint_export.exporting import export_model
from placeprint_trainer.engine import NETWORK
from placeprint_trainer.run.cut import default_size
from placeprint_trainer.run.folder import read_run
from placeprint_trainer.run.model_file import encode_model


def rewritten(model, path, change):
    manifest, arrays = Model(model.read_bytes()).manifest, arrays_of(model.read_bytes())
    change(manifest, arrays)
    path.write_bytes(encode_model(manifest, arrays))
    return path


def without_network(manifest, arrays):
    for name in "network", "cells", "photo_cells":
        del arrays[name]


def with_another_network(manifest, arrays):
    network = onnx.load_from_string(NETWORK)
    network.doc_string = "another"
    arrays["network"] = np.frombuffer(network.SerializeToString(), np.uint8)


def murky(number, view):
    """A synthetic frame that is too blurred, faint and noisy for the first rung."""
    pixels = cv2.GaussianBlur(cv2.cvtColor(photograph(number, view), cv2.COLOR_RGB2GRAY), (0, 0), 6)
    noise = np.random.default_rng(view).normal(0, 15, pixels.shape)
    return (0.2 * pixels + 90 + noise).clip(0, 255).astype(np.uint8)


def matched_by_cells(recognizer, frame):
    session, column = (
        _core.Session(recognizer.current()[0].model.core, None),
        [*_core.MEASUREMENTS].index("cells"),
    )
    session.recognize(*as_frame(frame, 0), math.inf, 0.9)
    return {recognizer.places[n] for n, _, row in session.candidates() if not np.isnan(row[column])}


def test_a_model_holds_the_network_and_its_default_size_grows_by_that(town_folder, model):
    run = read_run(town_folder / "run")
    assert arrays_of(model.read_bytes())["network"].tobytes() == NETWORK
    assert default_size(run) == 148_000 + 119_000 * len(run.places) + len(NETWORK)


def test_a_size_with_no_room_leaves_it_out(town_folder, tmp_path):
    export_model(town_folder / "run", small := tmp_path / "small.places", 300_000)
    assert not {"network", "cells"} & arrays_of(small.read_bytes()).keys()
    assert Recognizer(small, math.inf).recognize(photograph(2, 0)).place == place_name(2)


def test_it_names_night_frames_that_sift_alone_does_not(photos, trained, tmp_path):
    model = trained("gardens") / "model.places"
    frames, named = photos_in(photos / "gardens/test-night"), []
    for path in model, rewritten(model, tmp_path / "sift.places", without_network):
        recognizer = Recognizer(path, math.inf)
        answers = [(recognizer.recognize(frame).place, frame.parent.name) for frame in frames]
        assert all(answer in (None, place) for answer, place in answers)
        named.append(sum(answer == place for answer, place in answers))
    assert named[0] >= named[1] + 10


def test_murky_strangers_get_no_name(recognizer):
    assert not any(recognizer.recognize(murky(n, 0)).place for n in range(90, 100))


def test_an_easy_frame_is_named_before_it_runs(recognizer):
    assert not matched_by_cells(recognizer, facade(1))
    assert matched_by_cells(recognizer, photograph(90, 0))


@pytest.mark.parametrize("change", [without_network, with_another_network])
def test_a_taught_place_goes_on_by_sift_alone_under_another_network(model, tmp_path, change):
    lessons = tmp_path / "lessons.own"
    Recognizer(model, taught=lessons).teach("dock", facade(20))
    own = Recognizer(model, taught=lessons)
    other = Recognizer(
        rewritten(model, tmp_path / "other.places", change), math.inf, taught=lessons
    )
    assert other.recognize(photograph(20, 0)).place == "dock"
    assert "dock" in matched_by_cells(own, murky(20, 0)) - matched_by_cells(other, murky(20, 0))
