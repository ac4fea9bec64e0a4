import shutil

import pytest

from placeprint.errors import RunError
from placeprint_bench.town import facade, photograph, save_photo
from placeprint_trainer.run.folder import claim, read_run
from placeprint_trainer.views import cache
from support import assert_refused, cli, load, train_model, write_places


@pytest.fixture
def photos(tmp_path):
    return write_places(
        tmp_path / "photos", {"a": facade(0), "b": facade(1), "closed down": facade(2)}
    )


def model_bytes(folder):
    return (folder / "model.places").read_bytes()


def test_the_seed_alone_decides_the_model(photos, tmp_path):
    for name, threads, seed in ("one", 1, 0), ("four", 4, 0), ("other", 4, 1):
        train_model(photos, tmp_path / name, threads, seed=seed)
    assert (
        model_bytes(tmp_path / "one")
        == model_bytes(tmp_path / "four")
        != model_bytes(tmp_path / "other")
    )


def test_training_again_after_much_change_reads_only_that_and_gives_the_fresh_model(
    photos, tmp_path
):
    assert train_model(photos, tmp_path).extracted == 3
    shutil.rmtree(photos / "closed down")
    for shot in range(3):  # enough to change how many synthetic views each photo gets
        save_photo(photos / f"a/new {shot}.jpg", photograph(0, shot))
    save_photo(photos / "b/0.jpg", facade(5))
    assert train_model(photos, tmp_path).extracted == 4
    train_model(photos, tmp_path / "fresh")
    assert model_bytes(tmp_path) == model_bytes(tmp_path / "fresh")
    assert load(tmp_path).recognize(facade(2)).place is None
    assert len(list((tmp_path / "run/keypoints").iterdir())) == 5
    for private in b"closed down", b"new 0", str(tmp_path).encode():
        assert private not in model_bytes(tmp_path)


def test_an_interrupted_training_keeps_the_old_run_and_picks_up(photos, tmp_path, monkeypatch):
    train_model(photos, tmp_path)
    old = (tmp_path / "run/run.safetensors").read_bytes()
    write_places(photos, {"d": facade(3), "e": facade(4)})
    write, calls = cache.write_tensors, []

    def write_once(*arguments):
        if calls:
            raise KeyboardInterrupt
        calls.append(write(*arguments))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cache, "write_tensors", write_once)
        train_model(photos, tmp_path, threads=1)
    assert (tmp_path / "run/run.safetensors").read_bytes() == old
    assert train_model(photos, tmp_path).extracted == 1


def test_damaged_cache_entries_are_made_again(photos, tmp_path):
    train_model(photos, tmp_path)
    before = model_bytes(tmp_path)
    cut, altered, _ = (tmp_path / "run/keypoints").iterdir()
    cut.write_bytes(cut.read_bytes()[:5000])
    altered.write_bytes(altered.read_bytes()[:-4096] + bytes(4096))
    assert train_model(photos, tmp_path).extracted == 2
    assert model_bytes(tmp_path) == before


def test_a_folder_in_use_or_of_other_files_is_refused(photos, tmp_path):
    with claim(tmp_path / "run"):
        assert_refused(cli("train", photos, "-o", tmp_path / "run"), "in use by another training")
    before = sorted(photos.rglob("*"))
    assert_refused(cli("train", photos, "-o", photos), "not a run folder")
    assert_refused(cli("train", photos, "-o", photos / "a/0.jpg"), "cannot be a run folder")
    assert sorted(photos.rglob("*")) == before


def test_a_run_inside_the_photo_folder_is_no_place(photos):
    for _ in range(2):
        assert train_model(photos, photos).places == 3


def test_a_damaged_or_unfinished_run_is_refused(town_folder, tmp_path):
    run = shutil.copytree(town_folder / "run", tmp_path / "run")
    data = (run / "run.safetensors").read_bytes()
    for damaged in data[:-1], data[:-1] + bytes([data[-1] ^ 1]):
        (run / "run.safetensors").write_bytes(damaged)
        with pytest.raises(RunError, match="is damaged"):
            read_run(run)
    (run / "run.safetensors").unlink()
    assert_refused(cli("export", run, "-o", tmp_path / "m"), "has not finished")
    assert_refused(cli("export", tmp_path, "-o", tmp_path / "m"), "not a run folder")
