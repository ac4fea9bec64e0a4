"""A guide publishes only what it shows."""

import math
import shutil

import pytest
from safetensors.numpy import load_file

from placeprint import Recognizer
from placeprint_bench import town
from placeprint_export.site import write_site
from site_support import read_files, read_guide, write_files
from support import ROOT, train_model

TABLE = """
title = "The Bakery"
insured_for = "SECRET"
artist = "SECRET"
alt = "SECRET, of a picture that it lacks"
transcript = "SECRET, of audio that it lacks"
link = { note = "SECRET" }
location = [59.3293, 18.0686]
width = 7.5
spots = [{ photo = "SECRET.jpg", x = 320, y = 100, title = "Window", repaired_by = "SECRET" }]
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    town.save_photo(folder / "photos/Bakery/SECRET.jpg", town.facade(0))
    town.save_photo(folder / "photos/Library/b.jpg", town.facade(1))
    town.save_photo(folder / "photos/Library/a.jpg", town.facade(1)[:400])
    train_model(write_files(folder / "photos", {"Bakery/place.toml": TABLE}), folder)
    assert (folder / "model.places").read_bytes().count(b"SECRET") >= 7
    return folder


@pytest.mark.parametrize("with_content", [False, True])
def test_nothing_private_is_in_the_site_and_its_model_answers_alike(work, tmp_path, with_content):
    write_site(work / "model.places", tmp_path, content=work / "photos" if with_content else None)
    for name, content in read_files(tmp_path).items():
        assert b"SECRET" not in content and b"59.3293" not in content, name
    assert not (tmp_path / "media").exists()
    whole, bare = (
        Recognizer(folder / "model.places", math.inf, camera=600).recognize(town.photograph(0, 1))
        for folder in (work, tmp_path)
    )
    assert bare.place == "Bakery" and bare.candidates == whole.candidates
    assert [(s.index, s.x, s.y) for s in bare.spots] == [(0, whole.spots[0].x, whole.spots[0].y)]
    assert whole.pose and whole.photo and not bare.pose and not bare.photo
    shown = {"title": "The Bakery", "spots": [{"title": "Window"}]}
    assert bare.info == ({} if with_content else shown)


def test_all_else_in_the_site_s_model_is_the_exported_one_s(work, tmp_path):
    write_site(work / "model.places", tmp_path)
    whole, bare = (load_file(folder / "model.places") for folder in (work, tmp_path))
    changed = {
        name
        for name in whole | bare
        if name not in whole or name not in bare or whole[name].tobytes() != bare[name].tobytes()
    }
    assert changed == {"checksum", "photo_names", "planes"}


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_an_earlier_format_is_published_too(tmp_path, version):
    folder = ROOT / f"tests/fixtures/format-{version}"
    write_site(folder / "synthetic.places", tmp_path)
    whole, bare = (
        Recognizer(path, math.inf).recognize(folder / "first.png")
        for path in (folder / "synthetic.places", tmp_path / "model.places")
    )
    assert bare.place and bare.candidates == whole.candidates


def test_what_was_taught_beside_the_model_is_not_read(model, tmp_path):
    shutil.copy(model, write_files(tmp_path, {"m.places.own": "SECRET"}) / "m.places")
    write_site(tmp_path / "m.places", tmp_path / "site")
    assert not any(b"SECRET" in content for content in read_files(tmp_path / "site").values())


def test_one_line_gives_each_place_its_first_photo(work, tmp_path):
    photos = shutil.copytree(work / "photos", tmp_path / "photos")

    def heights(files):
        write_site(work / "model.places", tmp_path / "site", content=write_files(photos, files))
        places = read_guide(tmp_path / "site")["places"].values()
        return [place["picture"]["en"]["height"] if "picture" in place else 0 for place in places]

    assert heights({"guide.toml": "first_photo_as_picture = true"}) == [480, 400]
    assert heights({"Library/place.toml": 'picture = "b.jpg"'}) == [480, 480]
    assert heights({"Library/place.toml": 'picture = "mistyped.jpg"'}) == [480, 0]
    assert heights({"guide.toml": ""}) == [0, 0]
