"""Training again: what is taken over from the last run, and when all is fitted anew."""

import shutil

import pytest

from placeprint_bench.town import facade, photograph, save_photo
from placeprint_trainer.run.folder import PLACES_FOLDER, read_run
from support import cli, load, train_model, write_places

PLACES = 8


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    write_places(folder / "photos", {f"place {n}": facade(n) for n in range(PLACES)})
    assert train_model(folder / "photos", folder).kept == 0
    return folder


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first, tmp_path / "again")


def again(folder, **options):
    return train_model(folder / "photos", folder, **options)


def model_bytes(folder):
    return (folder / "model.places").read_bytes()


def test_places_come_and_go_and_the_rest_is_kept(folder):
    write_places(folder / "photos", {"a new one": facade(20)})  # it shifts every place's number
    shutil.rmtree(folder / "photos/place 3")
    assert again(folder).kept == PLACES - 1
    assert len([*(folder / "run" / PLACES_FOLDER).iterdir()]) == PLACES
    recognizer = load(folder)
    names = {n: f"place {n}" for n in range(PLACES)} | {3: None, 20: "a new one", 78: None}
    assert {n: recognizer.recognize(photograph(n, 0)).place for n in names} == names


def test_fresh_gives_the_model_of_a_new_run_folder(folder, tmp_path):
    save_photo(folder / "photos/place 0/side.jpg", photograph(0, 1))
    assert again(folder).kept == PLACES - 1
    grown = model_bytes(folder)
    assert cli("train", folder / "photos", "-o", folder / "run", "--fresh").returncode == 0
    assert again(folder).kept == PLACES
    train_model(folder / "photos", tmp_path)
    assert grown != model_bytes(tmp_path) == model_bytes(folder)


def test_a_new_twin_of_a_kept_place_is_found_and_later_forgotten(folder):
    write_places(folder / "photos", {"copy": facade(5)[2:, 2:]})
    report = again(folder)
    assert (report.kept, report.twins) == (PLACES, [("copy", "place 5")])
    assert load(folder).recognize(photograph(5, 0)).place is None
    shutil.rmtree(folder / "photos/copy")
    assert again(folder).twins == []
    assert load(folder).recognize(photograph(5, 0)).place == "place 5"


def test_a_new_spot_reaches_a_place_whose_photos_are_the_same(folder):
    spots = 'spots = [{ x = 300, y = 200, title = "Door" }]'
    (folder / "photos/place 1/place.toml").write_text(spots)
    assert again(folder).kept == PLACES - 1
    assert load(folder).recognize(facade(1)).spots


def test_a_damaged_place_cache_changes_nothing(folder, first):
    cut, gone, *_ = (folder / "run" / PLACES_FOLDER).iterdir()
    cut.write_bytes(cut.read_bytes()[:-4096] + bytes(4096))
    gone.unlink()
    again(folder)
    assert model_bytes(folder) == model_bytes(first)


def test_small_changes_add_up_to_a_fresh_training(folder):
    for number, kept in (20, PLACES), (21, PLACES + 1), (22, 0):
        write_places(folder / "photos", {f"place {number}": facade(number)})
        assert again(folder).kept == kept
    assert len(read_run(folder / "run").history.fitted) == PLACES + 3


def test_another_option_takes_nothing_over(folder):
    assert again(folder, seed=1).kept == 0
