import os
import shutil

import numpy as np
import pytest
from PIL import Image

from placeprint.terminal import plain
from placeprint_bench.town import facade, place_name, save_photo
from support import assert_refused, cli, json_lines


def test_recognize_goes_on_past_a_bad_photo(model, town_folder, tmp_path):
    good = town_folder / "test" / place_name(2)
    (tmp_path / "cut.jpg").write_bytes((good / "view-1.jpg").read_bytes()[:9000])
    (tmp_path / "empty").mkdir()
    done = cli(
        "recognize",
        model,
        tmp_path / "cut.jpg",
        good,
        tmp_path / "gone.jpg",
        tmp_path / "empty",
        "--json",
    )
    lines = json_lines(done)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert [line.get("place") for line in lines] == [None, place_name(2), place_name(2), None, None]
    assert set(lines[0]) == set(lines[3]) == {"source", "error"} and "damaged" in lines[0]["error"]
    assert lines[1].keys() >= {
        "source",
        "reason",
        "confidence",
        "candidates",
        "shortlist",
        "timings_ms",
        "outline",
    }


def test_no_place_is_an_answer(model, tmp_path):
    save_photo(tmp_path / "blank.jpg", facade(0) * 0)
    done = cli("recognize", model, tmp_path)
    assert done.returncode == 0 and done.stdout.endswith(
        "blank.jpg: no place (too_few_keypoints)\n"
    )


def test_wrong_calls_and_bad_models(model, town_folder):
    photo = town_folder / "unknown/stranger-1.jpg"
    assert_refused(cli("recognize", photo, photo), photo, "not a placeprint model", "export")
    assert_refused(cli("inspect", town_folder / "run"), "is a folder")
    assert_refused(cli("recognize", model, photo, "--min-confidence", "90"), "0 to 1", status=2)
    assert cli("recognize", model).returncode == cli("nonsense").returncode == 2


def test_help_lists_every_command():
    listed = cli("--help").stdout.split("Commands:")[1]
    commands = {line.split()[0] for line in listed.strip().splitlines()}
    assert commands == {
        "bench",
        "demo",
        "evaluate",
        "export",
        "forget",
        "guide",
        "inspect",
        "map",
        "recognize",
        "reproduce",
        "site",
        "teach",
        "train",
        "watch",
    }


def test_drawing_shows_the_match_and_replaces_nothing(model, tmp_path):
    frame = np.full((720, 960, 3), 128, np.uint8)
    frame[150:630, 200:840] = facade(1)
    save_photo(tmp_path / "photo.jpg", frame)
    original = (tmp_path / "photo.jpg").read_bytes()
    assert cli("recognize", model, tmp_path / "photo.jpg", "--draw", tmp_path).returncode == 0
    assert (tmp_path / "photo.jpg").read_bytes() == original
    drawn = np.asarray(Image.open(tmp_path / "photo-2.jpg"), int)
    green = drawn[:, :, 1] - drawn[:, :, 0] > 100
    assert (
        green[146:154, 220:820].any(0).all() and green[200:600, 230:810].any() and green[:50].any()
    )


def test_inspect(model):
    (facts,) = json_lines(cli("inspect", model, "--json"))
    assert facts["format"] == 3 and facts["settings"]["budget_ms"] == 100
    assert sum(facts["parts"].values()) == facts["bytes"] == model.stat().st_size
    assert all(place["keypoints"] > 300 and place["quality"] > 40 for place in facts["places"])
    assert "The <b>Old</b> Bakery" in cli("inspect", model).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_odd_file_names_stay_on_their_line(model, town_folder, tmp_path, encoding):
    shutil.copy(
        town_folder / "test" / place_name(0) / "view-1.jpg", tmp_path / "[red]寺\x1b[2J\n.jpg"
    )
    done = cli("recognize", model, tmp_path, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert done.returncode == 0 and len(done.stdout.splitlines()) == 1
    assert "[red]" in done.stdout and "\x1b" not in done.stdout


def test_plain_keeps_every_script():
    assert plain('Café "寺", می‌خواهم\t') == 'Café "寺", می‌خواهم\\t'
