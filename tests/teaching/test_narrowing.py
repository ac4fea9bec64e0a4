"""Saying where to look, with `only` and `near`. All pictures are synthetic."""

import math

import numpy as np
import pytest

from placeprint import OptionError, Recognizer, Watcher
from placeprint_bench.town import facade, photograph
from support import cli, json_lines, load, train_model, write_places, write_video

NORTH, SOUTH = (59.4, 18.0), (59.3, 18.0)
"""11.1 km apart."""


def annex(of):
    """Part of one façade, and the rest of another."""
    return np.hstack([of[:, :260], facade(9)[:, 260:]])


@pytest.fixture(scope="module")
def towns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towns")
    pictures = {"north": 0, "south": 0, "hall": 1, "anywhere": 2, "date line": 3}
    places = {name: facade(number) for name, number in pictures.items()}
    photos = write_places(folder / "photos", places | {"annex": annex(facade(1))})
    locations = {"north": NORTH, "south": SOUTH, "hall": NORTH, "annex": SOUTH}
    for name, location in (locations | {"date line": (-16.8, 179.999)}).items():
        (photos / name / "place.toml").write_text(f"location = {list(location)}")
    (photos / "anywhere/place.toml").write_text('location = "Room 3"')
    train_model(photos, folder)
    return folder


def test_twins_in_two_towns_are_told_apart(towns):
    recognizer, frame = load(towns), photograph(0, 0)
    assert recognizer.recognize(frame).reason == "ambiguous"
    assert recognizer.recognize(frame, near=(59.401, 18.001)).place == "north"
    assert recognizer.recognize(frame, near=SOUTH).place == "south"
    assert recognizer.recognize(frame, only=["south", "hall"]).place == "south"
    assert recognizer.recognize(frame, near=SOUTH, radius_m=11_110).place == "south"
    assert recognizer.recognize(frame, near=SOUTH, radius_m=11_130).reason == "ambiguous"
    assert recognizer.recognize(frame, near=SOUTH, only=["north"]).place is None


def test_copies_that_were_photographed_separately_are_told_apart(tmp_path):
    shots = {"north": (1, 2), "south": (3, 4)}
    places = {name: [photograph(5, shot) for shot in own] for name, own in shots.items()}
    photos = write_places(tmp_path / "photos", places | {"hall": facade(1)})
    for name, location in ("north", NORTH), ("south", SOUTH):
        (photos / name / "place.toml").write_text(f"location = {list(location)}")
    train_model(photos, tmp_path)
    recognizer = load(tmp_path)
    frames = [photograph(5, shot) for shot in range(10, 22)]
    tied = [frame for frame in frames if recognizer.recognize(frame).reason == "ambiguous"]
    assert tied
    for name, location in ("north", NORTH), ("south", SOUTH):
        assert {recognizer.recognize(frame, near=location).place for frame in tied} == {name}


def test_taught_twins_are_told_apart_too(towns, tmp_path):
    recognizer = Recognizer(towns / "model.places", taught=tmp_path / "own")
    for name, location in ("a", NORTH), ("b", SOUTH):
        recognizer.teach(name, facade(20), {"location": location})
    recognizer = Recognizer(towns / "model.places", math.inf, taught=tmp_path / "own")
    found = [recognizer.recognize(photograph(20, 0), near=near) for near in (None, NORTH, SOUTH)]
    assert [result.place or result.reason for result in found] == ["ambiguous", "a", "b"]


def test_a_place_that_is_left_out_gives_its_frames_to_no_look_alike(towns):
    recognizer = load(towns)
    assert recognizer.recognize(facade(1)).place == "hall"
    for scope in {"only": ["annex"]}, {"near": SOUTH}:
        result = recognizer.recognize(facade(1), **scope)
        assert (result.place, result.reason, result.confidence) == (None, "unknown", 0)
        assert result.candidates[0].place == "annex" and result.candidates[0].score > 0
        assert "hall" not in result.shortlist and result.outline is None
        assert recognizer.recognize(annex(facade(1)), **scope).place == "annex"


def test_places_with_no_location_stay_in_and_the_earth_is_round(towns):
    recognizer = load(towns)
    assert recognizer.recognize(facade(2), near=(-90, 0), radius_m=0).place == "anywhere"
    assert recognizer.recognize(facade(3), near=(-16.8, -179.999)).place == "date line"
    assert recognizer.recognize(facade(3), near=(16.8, 0)).place is None
    assert recognizer.recognize(facade(3), near=(16.8, 0), radius_m=math.inf).place == "date line"
    assert recognizer.recognize(facade(2), only=[]).candidates == []


def test_a_standing_scope_holds_until_it_is_lifted_and_in_watch(towns, tmp_path):
    recognizer, frame = load(towns), photograph(0, 0)
    video = write_video(tmp_path / "walk.avi", [frame] * 5)
    recognizer.narrow(near=NORTH)
    assert [seen.place for seen in Watcher(recognizer).watch(video)][-1] == "north"
    assert recognizer.recognize(frame, near=SOUTH).place == "south"
    recognizer.narrow()
    assert recognizer.recognize(frame).reason == "ambiguous"
    options = "--only", "south", "--budget-ms", "inf", "--json"
    assert json_lines(cli("watch", towns / "model.places", video, *options))[-1]["place"] == "south"


@pytest.mark.parametrize(
    ("scope", "words"),
    [
        ({"only": ["nowhere"]}, "No place is named 'nowhere'"),
        ({"only": 3}, "No place is named 3"),
        ({"near": (91, 0)}, "latitude"),
        ({"near": (math.nan, 0)}, "latitude"),
        ({"near": "59,18"}, "latitude"),
        ({"near": NORTH, "radius_m": -1}, "metres"),
        ({"radius_m": 5}, "no location"),
    ],
)
def test_a_wrong_scope_is_refused(towns, scope, words):
    with pytest.raises(OptionError, match=words):
        load(towns).recognize(facade(0), **scope)
