"""What changes when a model has thousands of places. All pictures are synthetic."""

import math
from dataclasses import replace

import numpy as np
import pytest

from placeprint import Recognizer
from placeprint_bench.town import facade, photograph, place_name
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run import tensors
from placeprint_trainer.run.cut import cut_model, default_cut
from placeprint_trainer.run.folder import read_run
from placeprint_trainer.selection import commonness, worth
from support import load, train_model, write_places

FILLERS = 2100


@pytest.fixture(scope="module")
def crowded(town_folder, tmp_path_factory):
    """The town's places, after enough others with random signatures to call for the index."""
    run, rng = read_run(town_folder / "run"), np.random.default_rng(0)
    first = run.places[0]
    blank = replace(first, info={}, keypoints=first.keypoints.take(slice(0)))
    fillers = [
        replace(
            blank,
            name=f"filler {number}",
            signatures=rng.integers(-32768, 32768, first.signatures.shape, np.int16),
            marks=replace(first.marks, spots=[], planes=[]),
        )
        for number in range(FILLERS)
    ]
    run = replace(run, places=[*fillers, *run.places], twins=[])
    path = tmp_path_factory.mktemp("crowded") / "model.places"
    path.write_bytes(cut_model(run, default_cut(run)))
    return Recognizer(path, math.inf)


@pytest.mark.parametrize("place", range(6))
def test_the_index_keeps_the_right_place_first(crowded, place):
    result = crowded.recognize(photograph(place, 0))
    assert result.place == result.shortlist[0] == place_name(place)


def test_the_index_keeps_the_places_that_are_asked_about(crowded):
    asked = [place_name(2), "filler 7"]
    assert crowded.recognize(photograph(2, 0), only=asked).place == place_name(2)
    other = crowded.recognize(photograph(3, 0), only=asked)
    assert other.place is None and set(other.shortlist) <= set(asked)


def test_taught_photos_get_an_index_of_their_own(crowded, tmp_path):
    recognizer = Recognizer(
        crowded.taught_path.removesuffix(".own"), math.inf, taught=tmp_path / "own"
    )
    recognizer.teach("dock", facade(20))
    recognizer.teach("filler 7", facade(21))
    for place, name in (20, "dock"), (21, "filler 7"), (2, place_name(2)):
        result = recognizer.recognize(photograph(place, 0))
        assert result.place == result.shortlist[0] == name


def test_a_large_run_keeps_only_the_best_keypoints(tmp_path, monkeypatch):
    monkeypatch.setattr(worth, "_KEPT_IN_ALL", 3000)
    monkeypatch.setattr(commonness, "BATCH", 3)
    pictures = {str(number): facade(number) for number in range(5)}
    train_model(write_places(tmp_path / "photos", pictures), tmp_path)
    places = read_run(tmp_path / "run").places
    assert all(500 < len(place.keypoints) <= 640 and not len(place.turning) for place in places)
    assert [load(tmp_path).recognize(photograph(n, 0)).place for n in range(5)] == [*pictures]


def test_arrays_are_streamed_to_a_file_like_any_other(tmp_path):
    values = np.arange(1000).reshape(10, 100).T
    (tmp_path / "plain").touch()
    tensors.write_tensors(tmp_path / "streamed", {"values": values})
    plain, streamed = sorted(tmp_path.iterdir())
    assert np.array_equal(tensors.read_tensors(streamed)["values"], values)
    assert streamed.stat().st_mode == plain.stat().st_mode


def test_workers_begin_only_so_many_items_ahead():
    begun = []
    outcomes = Workers().stream(begun.append, range(5000))
    next(outcomes)
    outcomes.close()
    assert 0 < len(begun) < 300
