"""Earning, holding and losing a name over frames. All pictures are synthetic."""

import math

import numpy as np
import pytest

from placeprint import Candidate, Result, Watcher
from placeprint_bench.films import pasted, swaying
from placeprint_bench.town import facade, photograph, place_name
from support import load, painting, train_model, write_places

PLACE = place_name(0)
WHERE = np.array([[130, 100], [510, 95], [505, 385], [135, 380]], float)


def result(probability, inliers=10):
    score = 6.5 * math.sqrt(probability / (1 - probability) / 9)
    place, reason = (PLACE, "matched") if probability >= 0.9 else (None, "unknown")
    return Result(place, reason, probability, [Candidate(PLACE, score)], inliers=inliers)


def shown(recognizer, results):
    """At 30 frames a second: an x for each frame that shows the name."""
    watcher = Watcher(recognizer)
    return "".join(".x"[bool(watcher.update(r, n / 30).place)] for n, r in enumerate(results))


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ([0.96], "x"),
        ([0.2, 0.995], ".x"),
        ([0.2] + [0.94] * 9, "......xxxx"),
        ([0.6, 0.8, 0.97, 0.7, 0.85] * 12, "." * 60),
        ([0.1, 0.1, 0.98] * 20, "." * 60),
        ([0.88] * 300, "." * 300),
    ],
)
def test_a_name_is_clear_or_is_earned(recognizer, probabilities, expected):
    assert shown(recognizer, map(result, probabilities)) == expected


@pytest.mark.parametrize(("inliers", "frames"), [(100, range(5, 12)), (5, range(60, 63))])
def test_a_contradicted_name_is_dropped_and_one_that_left_is_held(recognizer, inliers, frames):
    assert shown(recognizer, [result(0.999), *[result(0.2, inliers)] * 90]).count("x") in frames


def test_one_contradicting_frame_makes_no_flicker(recognizer):
    probabilities = [0.999, 0.96, 0.4, *[0.96] * 30]
    assert "." not in shown(recognizer, (result(p, 100) for p in probabilities))


def framed(number):
    picture = painting(0)
    picture[70:-70, 80:-80] = painting(number)[70:-70, 80:-80]
    return picture


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    places = {"framed": framed(1), "bare": painting(2), "house": facade(3)}
    train_model(write_places(folder / "photos", places), folder)
    return load(folder)


def on_the_wall(picture):
    return pasted(picture, WHERE, photograph(77, 0))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("framed", framed(1), framed(11)), ("bare", painting(2), painting(12))],
)
def test_a_stranger_in_the_place_s_stead_loses_the_name_in_half_a_second(
    gallery, name, before, after
):
    films = (list(swaying(on_the_wall(picture), 45, 0)) for picture in (before, after))
    frames = [*next(films)[:20], *next(films)[20:]]
    watcher = Watcher(gallery)
    names = [watcher.see(frame, number / 30).place for number, frame in enumerate(frames)]
    assert set(names[8:20]) == {name} and set(names[35:]) == {None}


def test_a_place_that_left_the_view_is_held(gallery):
    watcher = Watcher(gallery)
    frames = [on_the_wall(painting(2))] * 9 + [photograph(78, 0)] * 20
    assert [watcher.see(frame, n / 30) for n, frame in enumerate(frames)][-1].place == "bare"


def test_films_of_strangers_get_no_name(recognizer):
    for number in range(200, 210):
        watcher, film = Watcher(recognizer), enumerate(swaying(photograph(number, 0), 20, number))
        for seen in (watcher.see(frame, n / 30) for n, frame in film):
            assert (seen.place, seen.result.place, seen.result.matches) == (None, None, [])
