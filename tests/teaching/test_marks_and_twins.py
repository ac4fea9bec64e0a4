"""Info that names a trained photo, and twins that are forgotten. All pictures are synthetic."""

import math

import pytest

from placeprint import Recognizer
from placeprint_bench.town import facade, photograph, place_name


def test_taught_spots_and_a_width_may_name_a_trained_photo(device):
    recognizer = Recognizer(device, math.inf, camera=600)
    trained = recognizer.recognize(facade(2)).photo
    info = {"spots": [{"photo": trained, "x": 200, "y": 150}], "width": 8, "photo": trained}
    recognizer.teach(place_name(2), photograph(2, 5), info)
    result = recognizer.recognize(facade(2))
    x, y, depth = result.homography @ (200, 150, 1)
    assert result.photo == trained and result.pose is not None
    assert (result.spots[0].x, result.spots[0].y) == pytest.approx((x / depth, y / depth), abs=1)


@pytest.mark.parametrize(("photo", "posed"), [("#1", True), ("misspelt.jpg", False)])
def test_a_width_holds_only_for_the_photo_that_it_names(device, photo, posed):
    recognizer = Recognizer(device, math.inf, camera=600)
    recognizer.teach("dock", facade(20), {"width": 8, "photo": photo})
    result = recognizer.recognize(photograph(20, 0))
    assert (result.place, result.pose is not None) == ("dock", posed)


def test_a_forgotten_twin_s_name_leaves_the_file(pupil, device, own):
    for name in "first door", "second door":
        pupil.teach(name, facade(20))
    assert own.read_bytes().count(b"first door") == 2
    pupil.forget("first door")
    assert b"first door" not in own.read_bytes()
    assert Recognizer(device, math.inf).recognize(photograph(20, 0)).place == "second door"
