"""Folders as people really have them."""

import os
import shutil
import time
import types
import unicodedata

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from safetensors.numpy import load_file

from placeprint import ImageError
from placeprint_bench.town import facade, photograph, save_photo
from placeprint_trainer.parallel import Workers
from placeprint_trainer.photos.intake import take_in
from placeprint_trainer.photos.listing import list_places, read_info
from placeprint_trainer.photos.stills import read_stills
from placeprint_trainer.run.folder import read_run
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
    ours, theirs = (load_file(folder.parent / "model.places") for folder in (messy, clean))
    differing = {name for name in theirs if not np.array_equal(ours[name], theirs[name])}
    assert differing == {"photo_names", "checksum"} and load(messy.parent).places == sorted(NAMES)


def test_a_flat_folder_is_one_place_for_each_stem(tmp_path):
    for name in "Mona Lisa.jpg", "No. 5.JPG", "No. 5.png":
        save_photo(tmp_path / name, facade(0))
    assert [(place.name, len(place.files)) for place in list_places(tmp_path)] == [
        ("Mona Lisa", 1),
        ("No. 5", 2),
    ]
    save_photo(tmp_path / "more/0.jpg", facade(1))
    assert [place.name for place in list_places(tmp_path)] == ["more", "Mona Lisa", "No. 5"]
    save_photo(tmp_path / "mona lisa/0.jpg", facade(1))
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


def intake_of(photos, holdout=0):
    """The files used for each place, and the reason for each that is not."""
    messages, cache = [], types.SimpleNamespace(fill=lambda file, views: False)
    folders = list_places(photos, messages.append)
    places = take_in(folders, cache, holdout, 0, Workers(), messages.append).places
    used = {p.name: sorted(f.path.name for f in (*p.files, *p.held_back)) for p in places}
    return used, dict(m.removeprefix(f"{photos}/").split(": ", 1) for m in messages)


def test_all_but_clutter_is_used_or_named(tmp_path):
    place = write_places(tmp_path, {"a": facade(0)}) / "a"
    Image.fromarray(facade(1)).reduce(2).save(place / "scan.jp2")
    for name in "plan.pdf", "plan.eps":
        Image.fromarray(facade(2)).reduce(8).save(place / name)
    for name in "0.DNG", "0.nrw":
        Image.fromarray(facade(2)).reduce(8).save(place / name, "TIFF")
    for name in (
        "notes.txt",
        "info.toml",
        "../list.doc",
        "0.xmp",
        "0.jpg.json",
        "Thumbs.db",
        "._0.jpg",
    ):
        (place / name).write_text("words")
    (place / "film.h264").touch()
    os.mkfifo(place / "pipe.jpg")
    (place / "up").symlink_to(tmp_path)
    used, named = intake_of(tmp_path)
    causes = {
        "a/plan.pdf": "document", "a/plan.eps": "document", "a/0.DNG": "raw", "a/0.nrw": "raw",
        "a/notes.txt": "not a photo", "list.doc": "not a photo", "a/info.toml": "no place",
        "a/pipe.jpg": "not a plain file", "a/up": "above",
    }  # fmt: skip
    assert used == {"a": ["0.jpg", "film.h264", "scan.jp2"]} and named.keys() == causes.keys()
    assert all(cause in named[name] for name, cause in causes.items())


@pytest.mark.parametrize("flat", [True, False])
def test_a_gallery_s_thumbnails_are_left_out(tmp_path, flat):
    folder, picture = tmp_path if flat else tmp_path / "hall", Image.fromarray(facade(0))
    copies = {
        "hall-150x150.jpg": ImageOps.fit(picture, (150, 150)),
        "tn_hall.jpg": ImageOps.contain(picture, (333, 333)),
        "hall.webp": picture.resize((picture.width - 1, picture.height - 1)),
    }
    others = {"hall.jpg": picture, "hall door.jpg": Image.fromarray(facade(1)).reduce(3)}
    for name, own in (copies | others | {"thumbs/1.jpg": picture.reduce(5)}).items():
        save_photo(folder / name, np.asarray(own))
    used, named = intake_of(tmp_path)
    assert used == (
        {"hall": ["hall.jpg"], "hall door": ["hall door.jpg"]} if flat else {"hall": sorted(others)}
    )
    assert {name.removeprefix("hall/") for name in named} == {*copies, "thumbs"}
    assert all("thumbnail" in reason for reason in named.values())


def test_a_place_may_be_called_thumbs(tmp_path):
    assert intake_of(write_places(tmp_path, {"Thumbs": facade(0)})) == ({"Thumbs": ["0.jpg"]}, {})


def test_a_live_photo_is_one_view(tmp_path):
    for number, seconds in enumerate([3, 8]):
        save_photo(tmp_path / f"a/IMG_{number}.JPG", photograph(0, number))
        write_video(tmp_path / f"a/IMG_{number}.MOV", [photograph(0, number)] * seconds, rate=1)
    assert intake_of(tmp_path, holdout=0.5) == (
        {"a": ["IMG_0.JPG", "IMG_1.JPG", "IMG_1.MOV"]},
        {"a/IMG_0.MOV": "is left out. It is the clip of the Live Photo IMG_0.JPG."},
    )


def test_a_flat_folder_with_texts_and_a_bad_picture_under_an_ascii_locale(tmp_path):
    photos = tmp_path / "Gemälde"
    for number, name in enumerate(["金閣寺", unicodedata.normalize("NFD", "Café")]):
        save_photo(photos / f"{name}.jpg", facade(number))
    (photos / "金閣寺.toml").write_text('title = "Kinkaku"')
    (photos / "café.jpg.toml").write_text('title = "Café"')
    (photos / "Müll.jpg").write_bytes((photos / "金閣寺.jpg").read_bytes()[:9000] + b"\xff\xd9")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = cli("train", photos, "-o", tmp_path / "run", env=ascii_only)
    assert done.returncode == 1 and "Gemälde/Müll.jpg: is damaged" in done.stderr
    assert {place.name: place.info["title"] for place in read_run(tmp_path / "run").places} == {
        "金閣寺": "Kinkaku",
        unicodedata.normalize("NFD", "Café"): "Café",
    }


def test_a_name_that_is_no_text_is_refused(tmp_path):
    save_photo(tmp_path / os.fsdecode(b"caf\xe9.jpg"), facade(0))
    with pytest.raises(ImageError, match="not UTF-8"):
        list_places(tmp_path)


def test_folders_may_be_nested_32_deep(tmp_path):
    save_photo(tmp_path / ("a/" * 33) / "0.jpg", facade(0))
    assert len(list_places(tmp_path)[0].files) == 1
    (tmp_path / ("a/" * 34)).mkdir()
    with pytest.raises(ImageError, match="nested over 32 deep"):
        list_places(tmp_path)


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
        (b"a." * 30_000 + b"a = 1", "over 16 deep"),
        (b"[" + b'"a" . ' * 9_000 + b"a]", "over 16 deep"),
        (b"a = {" + b"a." * 3_000 + b"a = 1}", "over 16 deep"),
        (b"a = " + b"[" * 30_000, "over 16 deep"),
        (b"a = " + b"[" * 16 + b"]" * 16, "over 16 deep"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_place_toml_that_cannot_be_read_names_the_cause(tmp_path, data, cause):
    (tmp_path / "place.toml").write_bytes(data)
    start = time.process_time()
    with pytest.raises(ImageError, match=rf"place\.toml: .*{cause}"):
        read_info(tmp_path)
    assert time.process_time() - start < 2


def test_a_video_gives_its_sharp_distinct_frames(tmp_path):
    shaken = cv2.blur(facade(7), (25, 25))
    frames = [
        frame
        for place in (0, 1, 0, 2)
        for frame in [cv2.blur(facade(place), (9, 1)), facade(place)] * 5
    ] + [shaken] * 5
    video = write_video(tmp_path / "photos/room/round.MP4", frames)
    stills = [still.pixels for still in read_stills(video, 640)]
    greys = [cv2.cvtColor(facade(place), cv2.COLOR_RGB2GRAY).astype(float) for place in range(3)]
    errors = np.array([[np.abs(still - grey).mean() for grey in greys] for still in stills])
    assert sorted(errors.argmin(1)) == [0, 1, 2] and errors.min(1).max() < 5

    # Bytes follow views: the room seen all round gets more keypoints than a single picture.
    train_model(write_places(tmp_path / "photos", {"painting": facade(3)}), tmp_path)
    recognizer = load(tmp_path)
    assert [recognizer.recognize(photograph(i, 0)).place for i in range(4)] == ["room"] * 3 + [
        "painting"
    ]
    painting, room = recognizer.model.core.counts()[0]
    assert room > 1.5 * painting


def test_a_long_video_is_refused_from_its_header(tmp_path):
    with pytest.raises(ImageError, match="over 3 minutes"):
        read_stills(write_video(tmp_path / "long.mp4", [facade(0)[:64, :64]] * 200, rate=1), 640)
