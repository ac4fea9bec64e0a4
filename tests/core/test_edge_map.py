"""The edge map against NumPy, and what comparing it measures. All pictures are synthetic."""

import cv2
import numpy as np
import pytest

from placeprint import _core
from placeprint.pictures.frames import as_frame
from placeprint_bench.drawn.series import draw
from placeprint_trainer.engine import Engine
from placeprint_trainer.views.textures import texture
from support import load, train_model, write_places

LEVELS = np.array([-0.9, -0.56, -0.29, -0.09, 0.09, 0.29, 0.56, 0.9])


def test_a_cell_holds_its_gradients_mean_length_and_direction(workspace):
    workspace.shrink(texture(np.random.default_rng(1), 640, 480), 640, 480)
    workspace.detect(True)
    bits = workspace.edge_map().reshape(28, 38)
    # Samples lie four pixels apart from 11.5, which is 5.5 in the half-size layer.
    layer = workspace.plane(1, 0) / 64
    samples = cv2.blur(layer, (2, 2), anchor=(0, 0))[5::2, 5::2][:115, :155]
    v, u = (part[1:-1, 1:-1] for part in np.gradient(samples))
    length = np.hypot(u, v).clip(1e-9)
    weights = np.array([0.5, 1, 1, 1, 0.5]) / 4
    strength, *directions = (
        cv2.sepFilter2D(part, -1, weights, weights)[2::4, 2::4]
        for part in (length, u, v, (u * u - v * v) / length, 2 * u * v / length)
    )
    assert np.abs(np.log2(0.35 * 2 ** ((bits >> 12) / 2) / strength.clip(0.35))).max() < 0.3
    for number, direction in enumerate(directions):
        assert np.abs(LEVELS[bits >> 3 * number & 7] - direction / strength).max() < 0.2


def test_a_thin_strip_has_none(workspace):
    workspace.shrink(texture(np.random.default_rng(1), 640, 30), 640, 30)
    workspace.detect(True)
    assert workspace.edge_map().size == 0


PICTURE = cv2.resize(draw("painting", 5, 0), (640, 480), interpolation=cv2.INTER_AREA)
OTHER = texture(np.random.default_rng(3), 640, 480, 1500)


@pytest.fixture(scope="module")
def measure(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edges")
    train_model(write_places(folder / "photos", {"a": np.dstack([PICTURE] * 3)}), folder)
    engine = Engine(load(folder).model.data)

    def measure(part=np.s_[:0], instead=OTHER):
        frame = PICTURE.copy()
        frame[part] = instead[part]
        (found,) = engine.examine(as_frame(frame, 0)).verified
        return dict(zip(_core.MEASUREMENTS, found.measurements, strict=True))

    return measure


def test_the_photo_itself_agrees_throughout(measure):
    same = measure()
    assert same["edge_agree"] > 0.95 and same["edge_contradict"] + same["edge_flaw_blank"] < 0.01


def test_an_island_a_cover_and_a_blank_are_told_apart(measure):
    island, cover = measure(np.s_[160:320, 220:420]), measure(np.s_[320:, 220:420])
    assert island["edge_flaw_island"] > 0.05 > 5 * island["edge_flaw_cover"]
    assert cover["edge_flaw_cover"] > 0.05 > 5 * cover["edge_flaw_island"]
    blank = measure(np.s_[120:360, 170:470], np.full_like(PICTURE, PICTURE.mean()))
    assert blank["edge_flaw_blank"] > 0.1 > 3 * island["edge_flaw_blank"]
