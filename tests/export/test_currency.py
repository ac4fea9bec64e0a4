"""An export is current, or says that it is not."""

import os
import shutil

import pytest
from safetensors.numpy import load_file

from placeprint.errors import ImageError, RunError
from placeprint_bench.town import facade, place_name, save_photo
from placeprint_export.exporting import export_model
from placeprint_trainer import training
from support import cli, load, train_model


@pytest.fixture
def town(town_folder, tmp_path):
    """Photos and run, moved together, and with new times as after a plain copy."""
    for name in "train", "run":
        shutil.copytree(
            town_folder / name,
            tmp_path / name,
            copy_function=shutil.copy,
            ignore=shutil.ignore_patterns("keypoints"),
        )
    return tmp_path


def export(folder):
    notes = []
    export_model(folder / "run", folder / "model.places", on_stale=notes.append)
    return notes


def info(folder, place):
    return load(folder).recognize(facade(place)).info


def test_texts_are_taken_as_they_are_now(town):
    tomls = [town / "train" / place_name(place) / "place.toml" for place in range(3)]
    tomls[0].write_text('title = "Edited"')
    tomls[1].rename(tomls[2])
    assert export(town) == []
    assert [info(town, place) for place in range(3)] == [
        {"title": "Edited"},
        {},
        {"link": "javascript:alert(1)"},
    ]
    assert os.fsencode(town) not in (town / "model.places").read_bytes()
    tomls[0].write_text("title = Edited")
    with pytest.raises(ImageError, match=r"place\.toml: cannot be read"):
        export(town)


def test_changed_photos_are_told_of(town, model):
    photo = next((town / "train" / place_name(2)).glob("*.jpg"))
    photo = photo.rename(photo.with_name("renamed.jpg"))
    assert export(town) == []
    library = [load_file(path)["library"].tobytes() for path in (town / "model.places", model)]
    assert library[0] == library[1]
    save_photo(photo, facade(9))
    done = cli("export", town / "run", "-o", town / "model.places")
    assert done.returncode == 0 and "not current" in done.stderr and place_name(2) in done.stderr


def test_a_run_exports_without_its_photos(town, town_folder, model):
    shutil.rmtree(town / "train")
    origin = town / "run/origin.json"
    origin.write_text(origin.read_text().replace(str(town_folder), str(town)))
    (note,) = export(town)
    assert "no longer at" in note and (town / "model.places").read_bytes() == model.read_bytes()


def test_the_run_from_before_an_unfinished_training_is_not_passed_off_as_new(
    town, model, monkeypatch
):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "take_in", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train_model(town / "train", town, seed=1)
    with pytest.raises(RunError, match=r"has not finished.*unfinished\.txt"):
        export(town)
    assert not (town / "model.places").exists()
    (town / "run/unfinished.txt").unlink()
    assert export(town) == [] and (town / "model.places").read_bytes() == model.read_bytes()
