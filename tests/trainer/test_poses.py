"""Poses are right or absent. All pictures are synthetic."""

import math

import cv2
import numpy as np
import pytest

from placeprint import Recognizer, Watcher
from placeprint.capture.video import Video
from placeprint_bench.films import degrees_between, posed
from placeprint_bench.town import facade, photograph
from placeprint_trainer.views.textures import texture
from support import ffmpeg, train_model, write_places, write_video

FOCAL = 600
WALL = photograph(77, 0)


def painting(number, blur=0.0):
    grey = texture(np.random.default_rng(number), 640, 480, 60 if blur else 900)
    return np.dstack([cv2.GaussianBlur(grey, (0, 0), blur) if blur else grey] * 3)


PLACES = {"rich": painting(1), "plain": painting(2, 2), "plainer": painting(3, 4)}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("poses")
    photos = write_places(folder / "photos", PLACES)
    for name in PLACES:
        (photos / name / "place.toml").write_text("width = 1")
    train_model(photos, folder)
    return folder / "model.places"


@pytest.mark.parametrize(("name", "least"), [("rich", 16), ("plain", 12), ("plainer", 8)])
def test_a_pose_is_within_five_degrees_or_absent(model, name, least):
    recognizer, rng, errors = (
        Recognizer(model, math.inf, camera=FOCAL),
        np.random.default_rng(0),
        [],
    )
    for _ in range(16):
        turn, distance = rng.uniform(-1, 1, 3) * (0.3, 0.6, 0.1), rng.uniform(1.5, 3.5)
        if pose := recognizer.recognize(
            posed(PLACES[name], WALL, turn, (0, 0, distance), FOCAL)
        ).pose:
            errors.append(degrees_between(pose.rotation, turn))
    assert len(errors) >= least and max(errors) < 5


def test_no_pose_is_given_where_both_tilts_look_the_same(model):
    """Through a long lens, a tilt to the left looks like one to the right."""
    frame = posed(PLACES["rich"], WALL, (0, 0.5, 0), (0, 0, 4000), 2000 * FOCAL)
    result = Recognizer(model, math.inf, camera=2000 * FOCAL).recognize(frame)
    assert (result.place, result.pose) == ("rich", None)


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_video_whose_pixels_are_not_square_is_seen_as_it_is_played(model, tmp_path, rotation):
    turn = (0.1, 0.3, 0)
    frame = posed(PLACES["rich"], WALL, turn, (0, 0, 2), FOCAL)
    square = write_video(tmp_path / "square.avi", [np.rot90(frame, -rotation // 90)] * 3)
    squeezed = ffmpeg(
        tmp_path / "squeezed.mp4", "-i", square, "-vf scale=iw*3/4:ih,setsar=4/3 -c:v libx264"
    )
    film = ffmpeg(tmp_path / "film.mp4", "-i", squeezed, f"-c copy -metadata:s:v rotate={rotation}")
    assert next(iter(Video(film)))[1].shape == frame.shape
    *_, last = Watcher(Recognizer(model, math.inf, camera=FOCAL)).watch(film, every_frame=True)
    assert degrees_between(last.result.pose.rotation, turn) < 3
    assert last.result.pose.distance == pytest.approx(2, abs=0.03)


def test_a_place_that_is_taught_with_a_width_has_a_pose(model, tmp_path):
    turn, picture = (0.2, -0.4, 0.1), painting(9)
    recognizer = Recognizer(model, math.inf, camera=FOCAL, taught=tmp_path / "own")
    recognizer.teach("no width", facade(5))
    recognizer.teach("new", picture, {"width": 0.5})
    recognizer.teach("new", posed(picture, WALL, (0, 0.1, 0), (0, 0, 1), FOCAL), {"width": 0.5})
    again = Recognizer(model, math.inf, camera=FOCAL, taught=tmp_path / "own")
    for own in recognizer, again:
        pose = own.recognize(posed(picture, WALL, turn, (0.2, 0, 2), FOCAL)).pose
        assert degrees_between(pose.rotation, turn) < 2
        assert pose.translation == pytest.approx([0.1, 0, 1], abs=0.02)
        result = own.recognize(facade(5))
        assert (result.place, result.pose) == ("no width", None)
