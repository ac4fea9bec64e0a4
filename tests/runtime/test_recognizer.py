import json
import math
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from placeprint import ImageError, OptionError, Recognizer, extract_sift
from placeprint_bench.town import facade, photograph, place_name
from support import grey


def test_new_views_are_named_and_strangers_are_not(recognizer):
    for place in range(6):
        result = recognizer.recognize(photograph(place, 7))
        assert (result.place, result.reason) == (place_name(place), "matched")
        assert result.confidence >= 0.9 and result.candidates[0].place == result.place
        assert result.candidates[0].score > 6.5 > max(c.score for c in result.candidates[1:])
        assert sorted(result.shortlist) == sorted(recognizer.places)
    for stranger in range(100, 110):
        result = recognizer.recognize(photograph(stranger, 0))
        assert (
            result.place is None
            and result.candidates
            and result.outline is None
            and not result.info
        )


@pytest.mark.parametrize("shape", [(480, 640), (1, 1), (3, 5000), (5000, 3), (60, 60, 3)])
def test_a_blank_frame_has_too_few_keypoints(recognizer, shape):
    result = recognizer.recognize(np.full(shape, 90, np.uint8))
    assert (result.place, result.reason, result.confidence) == (None, "too_few_keypoints", 0)


@pytest.mark.parametrize("turns", range(4))
def test_the_outline_and_inliers_lie_in_the_frame_s_own_pixels(recognizer, turns):
    frame = np.full((1500, 2000, 3), 128, np.uint8)
    frame[300:1260, 500:1780] = cv2.resize(facade(2), (1280, 960))
    corners, size = np.array([[500, 300], [1780, 300], [1780, 1260], [500, 1260]]), (2000, 1500)
    for _ in range(turns):
        corners, size = np.column_stack([corners[:, 1], size[0] - corners[:, 0]]), size[::-1]
    result = recognizer.recognize(np.rot90(frame, turns))
    assert np.abs(result.outline - corners).max() < 15
    assert len(result.inlier_points) == result.inliers > 10
    assert (result.inlier_points > corners.min(0) - 20).all() and (
        result.inlier_points < corners.max(0) + 20
    ).all()


def test_info_comes_back_and_cannot_change_the_model(recognizer):
    recognizer.recognize(facade(0)).info.clear()
    result = recognizer.recognize(facade(0))
    assert result.info["title"] == "The <b>Old</b> Bakery" and result.info["opened"] == "1902-05-01"
    assert json.loads(json.dumps(result.to_dict()))["info"] == result.info


def test_min_confidence_moves_the_threshold(model, recognizer):
    frames = (photograph(stranger, 0) for stranger in range(100, 120))
    frame = next(f for f in frames if 0 < recognizer.recognize(f).confidence < 0.9)
    doubtful = recognizer.recognize(frame)
    loose = Recognizer(model, math.inf, min_confidence=doubtful.confidence)
    assert doubtful.place is None and loose.recognize(frame).place == doubtful.candidates[0].place
    assert loose.recognize(frame, min_confidence=doubtful.confidence + 0.01).place is None


@pytest.mark.parametrize(
    "options",
    [{"budget_ms": -1}, {"budget_ms": math.nan}, {"budget_ms": "30"}, {"min_confidence": 90}],
)
def test_options_that_mean_nothing_are_refused(model, recognizer, options):
    with pytest.raises(OptionError):
        Recognizer(model, **options)
    with pytest.raises(OptionError):
        recognizer.recognize(facade(0), **options)


def test_threads_share_one_recognizer(recognizer):
    frames = [photograph(place, 3) for place in (0, 1, 2, 50)] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(recognizer.recognize, frames)) == [
            recognizer.recognize(f) for f in frames
        ]


def test_a_loaded_model_outlives_its_file(model, tmp_path):
    loaded = Recognizer(shutil.copy(model, tmp_path / "m.places"), math.inf)
    (tmp_path / "m.places").write_bytes(b"something else")
    assert loaded.recognize(photograph(4, 0)).place == place_name(4)


def test_an_array_needs_no_heavy_import_and_no_telemetry(model):
    script = (
        "import os, sys, numpy, placeprint\n"
        "placeprint.Recognizer(sys.argv[1]).recognize(numpy.zeros((99, 99), 'uint8'))\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], *sys.modules)"
    )
    flag, *modules = subprocess.check_output(
        [sys.executable, "-c", script, model], text=True
    ).split()
    assert flag == "1"
    assert not {
        "PIL",
        "cv2",
        "click",
        "rich",
        "scipy",
        "sklearn",
        "onnx",
        "safetensors",
        "placeprint_trainer",
    } & set(modules)


def test_extract_sift_works_at_the_size_given():
    picture = grey(facade(1))
    few, many = extract_sift(picture, max_keypoints=50), extract_sift(picture)
    assert (few.points.shape, many.descriptors.shape) == ((50, 2), (600, 128))
    assert np.array_equal(few.descriptors, many.descriptors[:50])
    assert extract_sift(cv2.resize(picture, (1600, 1200))).points[:, 0].max() > 1400
    assert extract_sift(picture[:5, :5]).descriptors.shape == (0, 128)
    assert np.array_equal(extract_sift(picture / 255).descriptors, many.descriptors)
    with pytest.raises(ImageError, match="uint8"):
        extract_sift(picture.astype(np.int64))
    with pytest.raises(OptionError):
        extract_sift(picture, -1)
