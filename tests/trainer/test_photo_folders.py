"""Folders as people really have them."""

import shutil
import unicodedata

import cv2
import numpy as np
import pytest

from placeprint import ImageError
from placeprint_bench.town import facade, photograph, save_photo
from placeprint_trainer.photos.listing import list_places, read_info
from placeprint_trainer.photos.stills import read_stills
from support import assert_refused, cli, load, train_model, write_places, write_video

NAMES = ['St. Mary\'s, "the old" [b]', "金閣寺", unicodedata.normalize("NFD", "Café <i>"), "مسجد"]


def test_names_come_back_unchanged_and_litter_changes_nothing(tmp_path):
    clean = write_places(
        tmp_path / "clean/photos", {name: facade(i) for i, name in enumerate(NAMES)}
    )
    train_model(clean, clean.parent)
    assert [load(clean.parent).recognize(photograph(i, 0)).place for i in range(4)] == NAMES

    messy = shutil.copytree(clean, tmp_path / "messy/photos")
    first = messy / NAMES[0]
    (first / "2024/summer").mkdir(parents=True)
    (first / "0.jpg").rename(first / "2024/summer/IMG 1.JPEG")
    shutil.copy(messy / NAMES[1] / "0.jpg", messy / NAMES[1] / "0 copy.jpg")
    (messy / NAMES[2] / "0.jpg").rename(messy / NAMES[2] / "no ending")
    for name in (
        ".DS_Store",
        "._IMG 1.JPEG",
        "Thumbs.db",
        "desktop.ini",
        "IMG 1.xmp",
        "IMG 1.AAE",
        "IMG 1.JPEG.json",
    ):
        for folder in messy, first:
            (folder / name).write_bytes(b"\0\5\26\7 litter")
    for hidden in (
        ".thumbnails/a.jpg",
        "__MACOSX/a.jpg",
        f"{NAMES[0]}/@eaDir/a.jpg",
        f"{NAMES[0]}/a.THM",
    ):
        save_photo(messy / hidden, facade(9))
    (first / "notes.txt").write_text("BMW museum, entrance on the left of the square")
    (first / "up").symlink_to(messy)
    assert not train_model(messy, messy.parent).skipped
    assert (messy.parent / "model.places").read_bytes() == (
        clean.parent / "model.places"
    ).read_bytes()


def test_a_flat_folder_is_one_place_for_each_stem(tmp_path):
    for name in "Mona Lisa.jpg", "No. 5.JPG", "No. 5.png":
        save_photo(tmp_path / name, facade(0))
    assert [(place.name, len(place.files)) for place in list_places(tmp_path)] == [
        ("Mona Lisa", 1),
        ("No. 5", 2),
    ]
    save_photo(tmp_path / "more/0.jpg", facade(1))
    with pytest.raises(ImageError, match=r"Mona Lisa\.jpg: lies beside"):
        list_places(tmp_path)


def test_a_damaged_photo_is_named_and_the_rest_go_on(tmp_path):
    photos = write_places(tmp_path / "photos", {"a": [facade(0), photograph(0, 0)], "b": facade(1)})
    train_model(photos, tmp_path)
    (photos / "a/cut.jpg").write_bytes((photos / "b/0.jpg").read_bytes()[:20_000])
    done = cli("train", photos, "-o", tmp_path / "again")
    assert (
        done.returncode == 1
        and "cut.jpg: is damaged" in done.stderr
        and "Skipped 1 file" in done.stdout
    )
    assert (tmp_path / "again/run.safetensors").read_bytes() == (
        tmp_path / "run/run.safetensors"
    ).read_bytes()

    (photos / "b/0.jpg").write_bytes(b"")
    done = cli("train", photos, "-o", tmp_path / "again")
    assert done.returncode == 1 and 'place "b" with no usable photo' in done.stderr


def test_missing_and_empty_folders(tmp_path):
    assert_refused(
        cli("train", tmp_path / "gone", "-o", tmp_path / "run"), "gone", "cannot be read"
    )
    assert_refused(cli("train", tmp_path, "-o", tmp_path / "run"), tmp_path, "no photos")
    (tmp_path / "hall").mkdir()
    assert_refused(cli("train", tmp_path, "-o", tmp_path / "run"), "hall", "no photos")
    (tmp_path / "away").symlink_to(tmp_path / "unmounted")
    with pytest.raises(ImageError, match="away: is a link to something missing"):
        list_places(tmp_path)
    assert not (tmp_path / "run").exists()


TOML = 'title = "Rådhuset"\ndescription = """\nTwo\nlines"""\n[hours]\nopen = 09:30:00\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("place.toml", TOML.encode()),
        ("place.toml", TOML.replace("\n", "\r\n").encode("utf-8-sig")),
        ("Place.TOML", TOML.replace("\n", "\r").encode()),
        ("place.toml.txt", TOML.strip().encode()),
    ],
)
def test_place_toml_as_editors_save_it(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_info(tmp_path) == {
        "title": "Rådhuset",
        "description": "Two\nlines",
        "hours": {"open": "09:30:00"},
    }


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TOML.encode("utf-16"), "UTF-8"),
        (TOML.encode("cp1252"), "UTF-8"),
        ("\ntitle = “Hall”".encode(), "line 2.*straight quotes"),
        (b"height = nan", "cannot be read"),
        (b"#" * 70_000, "over 64 kB"),
    ],
)
def test_a_place_toml_that_cannot_be_read_names_the_cause(tmp_path, data, cause):
    (tmp_path / "place.toml").write_bytes(data)
    with pytest.raises(ImageError, match=rf"place\.toml: .*{cause}"):
        read_info(tmp_path)


def test_a_video_gives_its_sharp_distinct_frames(tmp_path):
    shaken = cv2.blur(facade(7), (25, 25))
    frames = [
        frame
        for place in (0, 1, 0, 2)
        for frame in [cv2.blur(facade(place), (9, 1)), facade(place)] * 5
    ] + [shaken] * 5
    video = write_video(tmp_path / "photos/room/round.MP4", frames)
    stills = read_stills(video, 640)
    greys = [cv2.cvtColor(facade(place), cv2.COLOR_RGB2GRAY).astype(float) for place in range(3)]
    errors = np.array([[np.abs(still - grey).mean() for grey in greys] for still in stills])
    assert sorted(errors.argmin(1)) == [0, 1, 2] and errors.min(1).max() < 5

    # Bytes follow views: the room seen all round gets more keypoints than a single picture.
    train_model(write_places(tmp_path / "photos", {"painting": facade(3)}), tmp_path)
    recognizer = load(tmp_path)
    assert [recognizer.recognize(photograph(i, 0)).place for i in range(4)] == ["room"] * 3 + [
        "painting"
    ]
    painting, room = recognizer.model.keypoint_counts()
    assert room > 1.5 * painting


def test_a_long_video_is_refused_from_its_header(tmp_path):
    with pytest.raises(ImageError, match="over 3 minutes"):
        read_stills(write_video(tmp_path / "long.mp4", [facade(0)[:64, :64]] * 200, rate=1), 640)
