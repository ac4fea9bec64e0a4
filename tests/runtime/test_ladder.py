"""Hard frames, each of which needs a rung or a way of training of its own. All are synthetic."""

import math

import cv2
import numpy as np
import pytest

from placeprint import Recognizer
from placeprint_export.exporting import export_model
from placeprint_trainer.engine import camera_move
from placeprint_trainer.photos.pieces import read_pieces
from placeprint_trainer.views.textures import texture
from support import load, train_model


def picture(seed, width=640, height=480):
    return texture(np.random.default_rng(seed), width, height, width * height // 350)


def seen(source, zoom=0.7, yaw=0, roll=0, size=(640, 480)):
    """In the middle of a cluttered frame."""
    move = camera_move((640, 480), zoom, 0, 0, roll, (0, 0)) @ camera_move(
        (640, 480), 1, yaw, 0, 0, (0, 0)
    )
    move = np.array([[1, 0, size[0] / 2 - 320], [0, 1, size[1] / 2 - 240], [0, 0, 1]]) @ move
    frame = cv2.resize(picture(90), size)
    smooth = cv2.GaussianBlur(source, (0, 0), 0.4 / zoom)
    return cv2.warpPerspective(smooth, move, size, frame, borderMode=cv2.BORDER_TRANSPARENT)


FRIEZE = picture(20, 6000, 400)
SPHERE = cv2.GaussianBlur(np.tile(picture(21, 3000, 1500), 2), (0, 0), 2)[:, 1500:4500].copy()
SPHERE[:40] = SPHERE[-40:] = 128


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    (folder / "photos").mkdir()
    for name, pixels in {**{str(n): picture(n) for n in range(5)}, "frieze": FRIEZE}.items():
        cv2.imwrite(str(folder / f"photos/{name}.png"), pixels)
    cv2.imwrite(str(folder / "photos/sphere.png"), SPHERE)
    train_model(folder / "photos", folder)
    export_model(folder / "run", folder / "lean.places", 290_000)
    return folder


def test_an_easy_frame_stops_at_the_first_rung_and_a_stranger_does_not(folder):
    easy, stranger = (load(folder).recognize(seen(picture(n), 0.9)) for n in (1, 50))
    assert (easy.place, stranger.place) == ("1", None)
    assert easy.keypoints < 200 < 1000 < stranger.keypoints


@pytest.mark.parametrize("model", ["model", "lean"])
@pytest.mark.parametrize("roll", [20, 45, 90, 135, 180, 250, 270])
def test_a_frame_may_be_turned_any_way(folder, model, roll):
    recognizer = Recognizer(folder / f"{model}.places", math.inf)
    rungs = recognizer.model.manifest["settings"]["rungs"]
    assert any(rung["own_angles"] for rung in rungs) == (model == "model")
    result = recognizer.recognize(seen(picture(2), 0.8, 15, roll))
    assert (result.place, result.mirrored) == ("2", False)


def test_a_mirrored_frame_is_named_as_such(folder):
    frame = seen(picture(3), yaw=20)
    plain, mirrored = (load(folder).recognize(f) for f in (frame, frame[:, ::-1]))
    assert [(r.place, r.mirrored) for r in (plain, mirrored)] == [("3", False), ("3", True)]
    assert np.abs(np.abs(np.subtract(mirrored.outline, (639, 0))) - plain.outline).max() < 6


@pytest.mark.parametrize("yaw", [-70, 70])
def test_a_steep_angle(folder, yaw):
    assert load(folder).recognize(seen(picture(4), yaw=yaw)).place == "4"


def test_a_distant_place_in_a_large_frame(folder):
    frame = seen(picture(0), 0.25, 10, size=(2400, 1350))
    result = load(folder).recognize(frame)
    assert result.place == "0" and np.abs(np.mean(result.outline, 0) - (1200, 675)).max() < 6
    shrunk = cv2.resize(frame, (640, 360), interpolation=cv2.INTER_AREA)
    assert load(folder).recognize(shrunk).place is None


def test_a_frame_six_stops_too_dark(folder):
    assert load(folder).recognize(seen(picture(1)) // 64).place == "1"


@pytest.mark.parametrize("left", [0, 1300, 2900, 5400])
def test_any_part_of_a_frieze(folder, left):
    assert load(folder).recognize(seen(FRIEZE[:, left : left + 600], 1, 15)).place == "frieze"


@pytest.mark.parametrize("left", [100, 1450, 2800])
def test_any_heading_of_a_360_degree_photo(folder, left):
    part = np.roll(SPHERE, -left, 1)[560:940, :500]
    assert load(folder).recognize(seen(part, 1.2)).place == "sphere"


def test_only_wide_and_round_photos_are_cut_up(folder, tmp_path):
    cv2.imwrite(str(tmp_path / "plain.png"), picture(1, 2000, 1000))
    cv2.imwrite(str(tmp_path / "tall.png"), FRIEZE[:, :2000].T)
    assert len(read_pieces(tmp_path / "plain.png", 960)) == 1
    assert len(read_pieces(folder / "photos/sphere.png", 960)) == 8
    assert [piece.pixels.shape for piece in read_pieces(tmp_path / "tall.png", 960)] == [
        (640, 400)
    ] * 5


def test_screening_finds_a_place_that_the_shortlist_ranks_low(folder):
    frame = seen(picture(0), 0.33)
    for n, (y, x) in enumerate([(0, 0), (0, 430), (330, 0), (330, 430)], 1):
        tiles = picture(n)[:150, :210].reshape(5, 30, 7, 30).swapaxes(1, 2).reshape(35, 30, 30)
        tiles = np.random.default_rng(n).permutation(tiles).reshape(5, 7, 30, 30)
        frame[y : y + 150, x : x + 210] = tiles.swapaxes(1, 2).reshape(150, 210)
    assert load(folder).recognize(frame).place == "0"
