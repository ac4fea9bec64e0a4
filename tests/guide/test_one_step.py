"""`placeprint guide`: what it trains, what it says has changed, and its verdicts."""

import contextlib
import re
import shutil

import cv2
import numpy as np
import pytest

from placeprint import Recognizer
from placeprint.errors import ContentError, RunError
from placeprint_bench import town
from placeprint_export.guide.building import build_guide
from placeprint_trainer.parallel import Workers
from site_support import read_files, read_guide, write_files
from support import write_places, write_video


def working():
    return contextlib.nullcontext(Workers())


def no_training():
    pytest.fail("it trained")


def test_a_rehang_takes_one_step(tmp_path):
    photos, site = tmp_path / "photos", tmp_path / "site"
    write_places(photos, {"Kept": town.facade(0), "Gone": town.facade(1), "Moved": town.facade(2)})
    town.save_photo(photos / "Loose.jpg", town.facade(3))
    write_files(photos, {"places.csv": "place,title\nKept,One", "Gone/cut.jpg": "x"})
    built = build_guide(photos, site, None, working)
    assert built.changes == ["Added: 4 places."]
    assert ["cut.jpg" in fault for fault in built.published.remarks.faults] == [True]
    assert built.owner_page.parent == photos / "placeprint-run" and not (site / "media").exists()
    first = read_files(site)

    again = build_guide(photos, site, None, no_training)
    assert again.changes == ["Nothing has changed since the last time."]
    assert again.published.remarks == built.published.remarks and read_files(site) == first

    write_files(photos, {"Kept/place.toml": 'text = "New"', "Loose.toml": "on_display = false"})
    assert build_guide(photos, site, None, no_training).changes == [
        'Changed texts or media: "Kept".',
        'Now off display: "Loose".',
    ]
    assert read_files(site)["model.places"] == first["model.places"]
    write_files(photos, {"guide.toml": 'name = "Ours"'})
    assert "settings" in build_guide(photos, site, None, no_training).changes[0]

    shutil.rmtree(photos / "Gone")
    (photos / "Moved").rename(photos / "Renamed")
    (photos / "Loose.toml").unlink()
    town.save_photo(photos / "New.jpg", town.facade(4))
    town.save_photo(photos / "Kept/side.jpg", town.photograph(0, 0))
    built = build_guide(photos, site, None, working)
    assert built.changes == [
        'Added: "Renamed", "New".',
        'Removed: "Gone", "Moved".',
        'Changed photos: "Kept".',
        'Back on display: "Loose".',
        "A removed place's QR code stops working. To keep it, put the photos back and set "
        "on_display to no.",
        '"Moved" is now called "Renamed", so print its QR code again.',
    ]
    assert not built.published.remarks.faults
    assert {*read_guide(site)["places"]} == {"Kept", "Renamed", "Loose", "New"}
    assert Recognizer(site / "model.places", np.inf).recognize(town.facade(4)).place == "New"


def test_a_new_spot_or_a_damaged_run_folder_is_trained_again(tmp_path):
    photos, site = write_places(tmp_path / "photos", {"A": town.facade(0)}), tmp_path / "site"
    build_guide(photos, site, run := tmp_path / "run", working)
    write_files(photos, {"A/place.toml": 'spots = [{ x = 300, y = 200, title = "Door" }]'})
    build_guide(photos, site, run, working)
    assert Recognizer(site / "model.places", np.inf).recognize(town.facade(0)).spots
    whole = read_files(site)
    for name in "guide.places", "guide-training.json":
        write_files(run, {name: "{}"})
        build_guide(photos, site, run, working)
        assert read_files(site) == whole


def test_an_interrupted_run_is_made_good_and_a_foreign_folder_is_left_alone(tmp_path):
    photos = write_places(tmp_path / "photos", {"A": town.facade(0), "B": town.facade(1)})
    build_guide(photos, site := tmp_path / "site", run := tmp_path / "run", working)
    memory = (run / "guide-training.json").read_bytes()
    (photos / "B").rename(tmp_path / "B")
    build_guide(photos, site, run, working)
    (run / "guide-training.json").write_bytes(memory)  # as if it was stopped before writing that
    (tmp_path / "B").rename(photos / "B")
    build_guide(photos, site, run, working)
    assert {*read_guide(site)["places"]} == {"A", "B"}

    mine = write_files(tmp_path / "mine", {"guide.places": "my notes", "more.txt": ""})
    with pytest.raises(RunError, match="not a run folder"):
        build_guide(photos, site, mine, working)
    assert (mine / "guide.places").read_text() == "my notes"


def test_what_is_wrong_is_refused_before_the_training(tmp_path):
    photos, site = write_places(tmp_path / "photos", {"A": town.facade(0)}), tmp_path / "site"
    with pytest.raises(RunError, match="would be uploaded"):
        build_guide(photos, site, site / "run", no_training)
    for name, text in ("places.csv", "place,title\nA,B,C"), ("guide.toml", 'nmae = "A"'):
        with pytest.raises(ContentError, match=name):
            build_guide(write_files(photos, {name: text}), site, None, no_training)
    assert not site.exists()


def test_verdicts_name_the_weakness_and_outlast_an_unrelated_place(tmp_path):
    pictures = {
        "Good": [town.facade(0), town.photograph(0, 0)],
        "Blurred": cv2.GaussianBlur(town.facade(1), (0, 0), 30),
        "Print": town.facade(2),
        "<b>Other print": town.facade(2)[20:, 20:],
        "Room": [town.facade(3), town.facade(4)],
    }
    photos = write_places(tmp_path / "photos", pictures)
    write_video(photos / "Filmed.mp4", [town.facade(5)] * 10)

    def verdicts(run):
        built = build_guide(photos, tmp_path / "site", tmp_path / run, working)
        page = built.owner_page.read_text()
        assert "<b>" not in page and len(re.findall("data:image/jpeg", page)) == len(built.verdicts)
        return {v.card.name: (v.findings, v.exhibit.measures) for v in built.verdicts}

    before = verdicts("run")
    assert {place: [found for found, _ in own] for place, (own, _) in before.items()} == {
        "Good": ["No weakness found"],
        "Filmed": ["No weakness found"],
        "Blurred": ["Too little detail to go by"],
        "Print": ['Partly looks like "<b>Other print"'],
        "<b>Other print": ['Partly looks like "Print"'],
        "Room": ["Its photos leave gaps"],
    }
    town.save_photo(photos / "Added.jpg", town.facade(6))
    after = verdicts("a new run")
    assert verdicts("run") == after and after.pop("Added") and after == before
