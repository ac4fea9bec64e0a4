"""Strangers that share a part with a place get no name. All pictures are synthetic."""

import cv2
import numpy as np
import pytest

from placeprint import _core
from placeprint.pictures.frames import as_frame
from placeprint_bench.town import facade, photograph
from placeprint_trainer.engine import Engine, camera_move
from support import cli, json_lines, load, painting, train_model, write_places

WORDS = ("amber", "brook", "crown", "dairy", "elder", "forge", "glebe", "hythe", "ivy", "kiln")


def write(picture, text, x, y, size, colour=(20, 20, 20)):
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 2, cv2.LINE_AA)


def line(rng):
    return " ".join(rng.choice(WORDS, 5))


def sign(number):
    rng, picture = np.random.default_rng(number), np.full((480, 640, 3), 240, np.uint8)
    picture[:100] = 40, 60, 110
    cv2.circle(picture, (60, 50), 32, (250, 200, 60), -1)
    write(picture, "Riverside Nature Walk", 115, 65, 1.3, (255, 255, 255))
    for row in range(5):
        write(picture, line(rng), 30, 165 + 55 * row, 1.05)
    write(picture, "Take your litter home. Close all gates.", 30, 455, 0.85)
    return picture


def code(number):
    cells = np.random.default_rng(number).integers(0, 2, (25, 25))
    cells[:, :9] = np.random.default_rng(99).integers(0, 2, (25, 9))
    large = np.pad(cells, 2, constant_values=1).repeat(16, 0).repeat(16, 1)
    return np.dstack([large * 255] * 3).astype(np.uint8)


def labelled(number):
    rng, picture = np.random.default_rng(number), painting(7)
    picture[380:] = 245
    for row in range(2):
        write(picture, line(rng), 30, 418 + 44 * row, 1.05)
    return picture


def over_a_dashboard(picture):
    picture = picture.copy()
    picture[385:] = painting(8)[:95]
    return picture


def with_a_logo(picture):
    picture = picture.copy()
    picture[15:135, 480:630] = painting(9)[:120, :150]
    return picture


def on_a_wall(picture, shot):
    rng, (height, width) = np.random.default_rng(shot), picture.shape[:2]
    move = camera_move((width, height), 0.75, *rng.uniform(-1, 1, 3) * (25, 12, 8), (0, 0))
    move = np.array([[1, 0, 320 - width / 2], [0, 1, 240 - height / 2], [0, 0, 1]]) @ move
    wall = painting(50 + shot) // 2
    cv2.warpPerspective(picture, move, (640, 480), wall, borderMode=cv2.BORDER_TRANSPARENT)
    return cv2.GaussianBlur(wall, (0, 0), 0.7)


PLACES = {
    "sign": sign(0),
    "code": code(0),
    "print a": labelled(1),
    "print b": labelled(2),
    "painting": painting(1),
    "dashboard": over_a_dashboard(facade(1)),
    "logo": with_a_logo(facade(2)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strangers")
    assert not train_model(write_places(folder / "photos", PLACES), folder).twins
    return folder


def names(folder, frames):
    recognizer = load(folder)
    return [recognizer.recognize(frame).place for frame in frames]


@pytest.mark.parametrize("name", PLACES)
def test_each_place_is_named(folder, name):
    assert names(folder, (on_a_wall(PLACES[name], shot) for shot in range(4))) == [name] * 4


@pytest.mark.parametrize("series", [sign, code, labelled])
def test_another_of_a_series_is_not(folder, series):
    assert names(folder, (on_a_wall(series(n), n) for n in range(10, 16))) == [None] * 6


@pytest.mark.parametrize("overlay", [over_a_dashboard, with_a_logo])
def test_an_overlay_alone_names_nothing(folder, overlay):
    strangers = [photograph(n, 0) for n in range(20, 24)] + [painting(n) for n in range(20, 24)]
    assert names(folder, map(overlay, strangers)) == [None] * 8


def test_a_place_is_named_beside_another_s_overlay(folder):
    assert names(folder, [over_a_dashboard(on_a_wall(painting(1), 0))]) == ["painting"]


@pytest.mark.parametrize("cover", [np.s_[:, :215], np.s_[100:380, 140:500], np.s_[320:]])
def test_a_third_of_a_painting_may_be_hidden(folder, cover):
    picture = painting(1)
    picture[cover] = facade(30)[cover]
    assert names(folder, [on_a_wall(picture, 1)]) == ["painting"]


def test_dim_noisy_frames_are_right_or_silent(folder):
    rng = np.random.default_rng(0)
    for name, picture in [*PLACES.items(), *((None, painting(n)) for n in range(30, 36))]:
        frame = on_a_wall(picture, 5) * 0.1 + rng.normal(0, 4, (480, 640, 1))
        assert names(folder, [frame.clip(0, 255).astype(np.uint8)])[0] in (name, None)


def test_true_twins_are_named_in_the_report_and_by_inspect(tmp_path):
    places = {"a": painting(1), "b": painting(2), "c": (painting(1) * 0.8).astype(np.uint8)}
    report = train_model(write_places(tmp_path / "photos", places), tmp_path)
    assert report.twins == [("a", "c")] and "  a and c" in report.lines()
    (facts,) = json_lines(cli("inspect", tmp_path / "model.places", "--json"))
    assert facts["twins"] == [["a", "c"]]
    assert load(tmp_path).recognize(on_a_wall(painting(1), 0)).reason == "ambiguous"


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    """More signs than a rung verifies, so a close runner-up may go unchecked."""
    folder = tmp_path_factory.mktemp("series")
    train_model(write_places(folder / "photos", {str(n): sign(n) for n in range(9)}), folder)
    return folder


def test_each_sign_of_a_long_series_is_named_and_no_other(series):
    frames = (on_a_wall(sign(n), n) for n in range(15))
    assert names(series, frames) == [*map(str, range(9)), *[None] * 6]


@pytest.mark.parametrize("cover", [np.s_[130:290], np.s_[130:420, 200:420], np.s_[130:420]])
def test_doubt_about_a_sign_does_not_hand_its_name_to_a_weaker_one(series, cover):
    for number in range(9):
        picture = sign(number)
        picture[cover] = sign(20 + number)[cover]
        assert names(series, [on_a_wall(picture, number)])[0] in (str(number), None)


@pytest.mark.parametrize("lessened", ["stranger_", "rival_exclusive_share"])
def test_strong_strangers_and_shared_matches_make_a_name_harder(folder, lessened):
    engine = Engine((folder / "model.places").read_bytes())
    frames = (on_a_wall(picture, 2) for picture in PLACES.values())
    rows = np.array([engine.examine(as_frame(f, 0)).verified[0].measurements for f in frames])
    before = _core.log_odds(engine.model.core, rows)
    rows[:, [name.startswith(lessened) for name in _core.MEASUREMENTS]] /= 10
    assert (before - _core.log_odds(engine.model.core, rows)).mean() > 0.1


def dock(number):
    picture = sign(0)
    picture[130:420, 380:] = 240
    cv2.putText(picture, str(number), (410, 380), cv2.FONT_HERSHEY_SIMPLEX, 9, (20, 20, 20), 24)
    return picture


def test_narrowing_gives_a_sign_no_frames_of_its_siblings(tmp_path):
    photos = write_places(tmp_path / "photos", {"0": dock(0), "1": dock(1), "other": painting(1)})
    for name, latitude in ("0", 59.4), ("1", 59.3):
        (photos / name / "place.toml").write_text(f"location = [{latitude}, 18]")
    assert not train_model(photos, tmp_path).twins
    recognizer, frames = load(tmp_path), [on_a_wall(dock(n), n) for n in (0, 1, 2, 4, 7)]
    for scope in {"only": ["0"]}, {"near": (59.4, 18)}:
        assert [recognizer.recognize(f, **scope).place for f in frames] == ["0", *[None] * 4]
