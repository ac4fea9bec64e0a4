"""`placeprint.train`, its report, GPS, and taking in what a device was taught."""

import json
import math
import subprocess
import sys

import pytest
from PIL import ExifTags, Image

import placeprint
from placeprint import ModelError, OptionError, Recognizer
from placeprint_bench.town import facade, photograph
from support import cli


@pytest.fixture
def folder(tmp_path):
    """Two places whose photos were taken at 33°51'25.2"S 70°39'W. One has its own location."""
    gps = {1: "S", 2: (33.0, 51.0, 25.2), 3: "W", 4: (70.0, 39.0, 0.0)}
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = gps
    for number, name in enumerate("ab"):
        (tmp_path / "photos" / name).mkdir(parents=True)
        Image.fromarray(facade(number)).save(tmp_path / "photos" / name / "1.jpg", exif=exif)
    (tmp_path / "photos/b/place.toml").write_text("location = [1, 2]")
    return tmp_path / "photos"


def test_one_call_makes_the_model_and_the_report_that_the_command_prints(folder, tmp_path):
    (folder / "a/place.toml").write_text('location = "59.3, 18.1"')
    model, heard = tmp_path / "m.places", []
    report = placeprint.train(
        str(folder), model, seed=3, max_size="200kB", progress=lambda *step: heard.append(step)
    )
    assert report == json.loads(
        cli("train", folder, "-o", tmp_path / "r", "--seed=3", "--json").stdout
    )
    assert (report["places"], report["single"], report["located"]) == (2, ["a", "b"], ["b"])
    assert "location = [59.3293, 18.0686]" in report["notes"][0]
    assert ("Calibrating", 0, 2) in heard and heard[-1] == ("Calibrating", 2, 2)
    assert model.stat().st_size <= 200_000 and b"33.8" not in model.read_bytes()
    assert Recognizer(model, math.inf).recognize(photograph(1, 0)).place == "b"


def test_gps_and_taught_places_join_the_model_when_asked(folder, pupil, own, tmp_path):
    pupil.teach("dock", facade(20), {"title": "The dock"})
    pupil.teach("copy", facade(20))
    pupil.teach("blank", facade(0)[:8, :8] * 0)
    pupil.teach("a", [facade(21), photograph(21, 5)], {"floor": 2})
    report = placeprint.train(folder, model := tmp_path / "m.places", gps=True, taught=[own, own])
    assert report["taught"] == ["a", "dock", "copy", "blank"] and report["plain"] == ["blank"]
    assert report["twins"] == [["dock", "copy"]]

    trained = Recognizer(model, math.inf)
    assert trained.taught == {} and trained.model.info[:3] == [
        {"floor": 2, "location": [-33.857, -70.65]},
        {"location": [1, 2]},
        {"title": "The dock"},
    ]
    trained.narrow(only=["a", "b", "dock"])
    found = [trained.recognize(photograph(place, 0)).place for place in (0, 21, 1, 20, 110, 111)]
    assert found == ["a", "a", "b", "dock", None, None]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"select": "best"}, OptionError),
        ({"seed": 0.5}, OptionError),
        ({"holdout": "half"}, OptionError),
        ({"max_size": "big"}, OptionError),
        ({"budget_ms": -1}, OptionError),
        ({"taught": "nowhere.own"}, ModelError),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(folder, tmp_path, options, error):
    with pytest.raises(error):
        placeprint.train(folder, tmp_path / "m", run=tmp_path / "run", **options)
    assert list(tmp_path.iterdir()) == [folder]


def test_without_the_trainer_s_libraries_it_says_what_to_install(folder, tmp_path):
    script = "import sys, placeprint as p; sys.modules['sklearn'] = None; p.train(*sys.argv[1:])"
    command = [sys.executable, "-c", script, folder, tmp_path / "model"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "PlaceprintError" in done.stderr and 'pip install ".[train]"' in done.stderr
