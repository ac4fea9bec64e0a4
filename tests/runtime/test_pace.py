"""How much of a film is searched while no place is in sight. All pictures are synthetic."""

import numpy as np
import pytest

from placeprint import Recognizer, Watcher
from placeprint_bench.films import pasted, swaying
from placeprint_bench.town import facade, photograph, place_name

STRANGER = photograph(99, 0)


def results(recognizer, frames, rate=30):
    watcher = Watcher(recognizer)
    return [watcher.see(frame, n / rate).result for n, frame in enumerate(frames)]


def efforts(found):
    """A dot for a frame that rests, a 1 for the first rung alone, and an x for more."""
    return "".join("." if not r.keypoints else "1" if r.keypoints <= 144 else "x" for r in found)


def test_a_still_stranger_is_searched_twice_a_second(recognizer):
    found = results(recognizer, [STRANGER] * 30)
    assert efforts(found) == ("x" + "." * 13) * 2 + "x."
    assert {(r.place, r.reason) for r in found} == {(None, "unknown")}


def test_a_blank_wall_keeps_its_reason(recognizer):
    wall = np.tile(np.linspace(60, 200, 640).astype(np.uint8), (480, 1))
    found = results(recognizer, [wall] * 3)
    assert {r.reason for r in found} == {recognizer.recognize(wall).reason}


def test_a_pan_gets_the_first_rung_as_it_moves_on_and_all_four_times_a_second(recognizer):
    street = np.hstack([photograph(n, 0) for n in (97, 98, 99)])
    spent = efforts(results(recognizer, (street[:, 10 * n : 10 * n + 640] for n in range(60))))
    assert "." * 8 not in spent.replace("1", ".")
    assert spent.count("1") > 5 and spent.count(".") > 25


def test_a_cut_and_a_slow_camera_s_frames_are_searched_at_once(recognizer):
    found = results(recognizer, [STRANGER, STRANGER, photograph(98, 0), photograph(2, 0)])
    assert efforts(found[:3]) == "x.x" and found[3].place == place_name(2)
    assert efforts(results(recognizer, [STRANGER] * 3, rate=2)) == "xxx"


@pytest.mark.parametrize("start", [1, 7, 13])
def test_a_small_place_that_enters_a_still_view_is_found_within_half_a_second(recognizer, start):
    corners = np.array([[220, 160], [420, 160], [420, 310], [220, 310]], float)
    shown = swaying(pasted(facade(3), corners, STRANGER), 15, 0)
    found = results(recognizer, [STRANGER] * start + [*shown])
    assert place_name(3) in {r.place for r in found}


def test_another_question_is_answered_at_once(model):
    recognizer = Recognizer(model, np.inf)
    watcher, frame = Watcher(recognizer), photograph(2, 0)
    recognizer.narrow([place_name(1)])
    assert [watcher.see(frame, n / 30).place for n in range(2)] == [None, None]
    recognizer.narrow()
    assert watcher.see(frame, 2 / 30).place == place_name(2)
