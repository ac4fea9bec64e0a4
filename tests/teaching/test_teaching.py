"""Teaching and forgetting, as a program and at the command line. All pictures are synthetic."""

import json
import math
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest

from placeprint import ImageError, OptionError, Recognizer
from placeprint_bench.town import facade, photograph, place_name, save_photo
from placeprint_trainer.options import Ranking
from support import assert_refused, cli, json_lines, train_model, write_places

FORMAT_1 = Path(__file__).parents[1] / "fixtures/format-1/synthetic.places"


def names(recognizer, places, shot=0):
    return [recognizer.recognize(photograph(place, shot)).place for place in places]


def test_taught_places_are_named_and_the_rest_is_as_before(pupil, device):
    model, strangers = device.read_bytes(), range(110, 122)
    before = names(pupil, range(6))
    assert names(pupil, [20, 21, 22]) == [None] * 3
    for place in 20, 21, 22:
        learned = pupil.teach(f"dock {place}", facade(place), {"floor": place})
        assert (learned.photos, learned.plain, learned.alike) == (1, False, [])
    assert names(pupil, [20, 21, 22]) == ["dock 20", "dock 21", "dock 22"] == pupil.places[6:]
    assert pupil.recognize(photograph(21, 1)).info == {"floor": 21}
    assert names(pupil, range(6)) == before
    assert names(pupil, strangers) == [None] * len(strangers)
    assert device.read_bytes() == model


@pytest.mark.parametrize("change", [np.rot90, np.fliplr])
def test_a_taught_place_is_found_turned_or_mirrored(pupil, change):
    pupil.teach("dock", facade(20))
    assert pupil.recognize(change(photograph(20, 0))).place == "dock"


def test_loading_gives_the_very_answers_that_teaching_gave(pupil, device):
    for name, place, shot in ("a", 20, 3), ("b", 21, 3), ("a", 20, 4), (place_name(0), 0, 5):
        pupil.teach(name, photograph(place, shot))
    loaded = Recognizer(device, math.inf)
    assert loaded.taught == pupil.taught == {place_name(0): 1, "a": 2, "b": 1}
    for place in 0, 20, 21, 110:
        assert loaded.recognize(photograph(place, 0)) == pupil.recognize(photograph(place, 0))


def test_a_known_name_gains_views_and_forgetting_takes_only_those(pupil, own):
    name, before = place_name(0), pupil.recognize(photograph(0, 0))
    pupil.teach(name, facade(20), {"side": "back"})
    pupil.teach("dock", facade(21))
    assert names(pupil, [0, 20]) == [name, name] and len(pupil.places) == 7
    assert pupil.info(name) == before.info | {"side": "back"}
    pupil.forget(name)
    assert names(pupil, [0, 20, 21]) == [name, None, "dock"] and b"back" not in own.read_bytes()
    pupil.forget("dock")
    assert pupil.recognize(photograph(0, 0)) == before and pupil.taught == {}
    with pytest.raises(OptionError, match="Nothing was taught"):
        pupil.forget(name)


def test_like_photos_add_up_rather_than_share_out_the_matches(pupil):
    def inliers():
        return pupil.recognize(photograph(20, 0), min_confidence=1).inliers

    pupil.teach("dock", facade(20))
    alone = inliers()
    pupil.teach("dock", [np.roll(facade(20), shift, 1) for shift in (7, 15, -9, -20)])
    assert inliers() > 0.85 * alone


def test_taught_places_survive_any_change_of_model(pupil, own, tmp_path):
    trees = tmp_path / "trees"
    train_model(write_places(trees / "photos", {"x": facade(7)}), trees, shortlist=Ranking.TREES)
    pupil.teach("new", facade(20))
    Recognizer(FORMAT_1, taught=own).teach("old", facade(21))
    for model in FORMAT_1, trees / "model.places", own.with_suffix(""):
        recognizer = Recognizer(model, math.inf, taught=own)
        assert names(recognizer, [20, 21]) == ["new", "old"], model
        assert names(recognizer, range(110, 116)) == [None] * 6, model
    assert names(Recognizer(trees / "model.places", math.inf, taught=own), [7]) == ["x"]


def test_teaching_says_what_it_found_and_stores_the_place_anyway(pupil):
    wall = np.random.default_rng(0).integers(126, 130, (480, 640), np.uint8)
    for name, photo in ("wall", wall), ("speck", wall[:1, :1]), ("strip", wall[:2]):
        assert pupil.teach(name, photo).plain and name in pupil.places
    copy = pupil.teach("copy", facade(1))
    assert copy.alike == [place_name(1)] and not copy.plain
    assert pupil.teach("dock", facade(20)).twins == []
    assert pupil.teach("same dock", facade(20)).twins == ["dock"]
    assert pupil.recognize(photograph(20, 0)).reason == "ambiguous"
    assert pupil.recognize(wall).place is None


def test_frames_may_share_one_buffer(pupil):
    def camera():
        buffer = np.zeros((720, 640), np.uint8)
        for place in 20, 21:
            buffer[:480] = cv2.cvtColor(facade(place), cv2.COLOR_RGB2GRAY)
            yield buffer

    assert pupil.teach("dock", camera(), format="yuv420", size=(640, 480)).photos == 2
    assert names(pupil, [20, 21]) == ["dock", "dock"]


@pytest.mark.parametrize(
    ("name", "photos", "info", "error", "words"),
    [
        ("", 1, None, OptionError, "empty"),
        ("a\nb", 1, None, OptionError, "one line"),
        ("a\0b", 1, None, OptionError, "one line"),
        ("\udcff", 1, None, OptionError, "as text"),
        (7, 1, None, OptionError, "as text"),
        ("x" * 256, 1, None, OptionError, "255 bytes"),
        ("x", 0, None, ImageError, "no photo"),
        ("x", 257, None, OptionError, "at most 256"),
        ("x", 1, [1], OptionError, "Give a dict"),
        ("x", 1, {"a": math.nan}, OptionError, "Give a dict"),
        ("x", 1, {"a": "x" * 300_000}, OptionError, "256 KiB"),
        ("x", 1, {"location": [181, 0]}, OptionError, "latitude"),
    ],
)
def test_a_wrong_lesson_is_refused_and_leaves_nothing(pupil, own, name, photos, info, error, words):
    with pytest.raises(error, match=words):
        pupil.teach(name, [np.zeros((64, 64), np.uint8)] * photos, info)
    assert not own.exists() and pupil.taught == {}


def test_other_threads_recognize_while_one_teaches(pupil):
    frame, seen, done = photograph(2, 0), [], threading.Event()

    def watch():
        while not done.is_set():
            seen.append(pupil.recognize(frame, only=[place_name(2)]).place)

    thread = threading.Thread(target=watch)
    thread.start()
    for place in 20, 21:
        pupil.teach(str(place), facade(place))
    pupil.forget("20")
    done.set()
    thread.join()
    assert len(seen) > 3 and set(seen) == {place_name(2)}


def test_a_model_with_nothing_taught_pays_nothing_for_teaching(device):
    script = "import placeprint, sys; placeprint.Recognizer(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, device], text=True).split()
    assert not {"placeprint.taught.teacher", "placeprint_trainer"} & set(loaded)
    assert [path.name for path in device.parent.iterdir()] == [device.name]


def test_the_commands(device, own, tmp_path):
    save_photo(tmp_path / "dock/1.jpg", facade(20))
    save_photo(view := tmp_path / "test/Dock 7/view.jpg", photograph(20, 1))
    (toml := tmp_path / "place.toml").write_text('title = "[b]Dock"\nlocation = [-33.9, 151.2]')
    done = cli("teach", device, "Dock 7", tmp_path / "dock", "--info", toml)
    assert done.stdout == f"Learned Dock 7 from 1 photo, and saved it in {own}.\n"
    assert "Dock 7   [b]Dock" in cli("inspect", device).stdout

    def place(*options):
        return json_lines(cli("recognize", device, view, "--json", *options))[0]["place"]

    assert place("--near", "-33.9,151.2") == "Dock 7"
    assert place("--near", "-33.9,151.21", "--radius-m", "500") is None
    assert place("--only", place_name(0), "--only", place_name(1)) is None
    assert_refused(cli("recognize", device, view, "--near", "here"), "59.3293,18.0686", status=2)
    assert_refused(cli("teach", device, "x", view, toml), toml)

    moved = own.rename(tmp_path / "elsewhere")
    figures = json.loads(
        cli("evaluate", device, view.parents[1], "--taught", moved, "--json").stdout
    )
    assert figures["named_right"] == 1
    assert cli("forget", device, "Dock 7", "--taught", moved).stdout == "Forgot Dock 7.\n"
    assert Recognizer(device, taught=moved).taught == {}


def test_evaluate_takes_strangers_alone(model, town_folder, tmp_path):
    strangers = town_folder / "unknown"
    for given in (strangers, "--report", tmp_path / "r.html"), ("--unknown", strangers):
        figures = json.loads(cli("evaluate", model, *given, "--json").stdout)
        assert (figures["photos"], figures["unknown_photos"], figures["top1"]) == (0, 4, None)
    assert "Unknown photos named" in (tmp_path / "r.html").read_text()
