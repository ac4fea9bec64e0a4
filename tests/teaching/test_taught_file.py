"""The file of taught places: its format, damage to it, kills, full disks and other writers."""

import itertools
import json
import math
import multiprocessing
import os
import shutil
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

from native_builds import built
from node_runner import need_web_tools
from placeprint import ModelError, Recognizer, _core
from placeprint.errors import WriteError
from placeprint_bench.town import facade, photograph
from placeprint_export.site import write_site
from placeprint_trainer.engine import NETWORK
from reference_cases import write_pgm
from site_support import read_files
from support import grey

FIXTURES = Path(__file__).parents[1] / "fixtures"
DATA = (FIXTURES / "taught-1/synthetic.own").read_bytes()
EXPECTED = json.loads((FIXTURES / "taught-1/expected.json").read_text("utf-8"))
TINY = facade(20)[:40, :60]
forking = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")


def sealed(body, version=1):
    """As docs/format.md has it."""
    header = b"PPTAUGHT" + struct.pack("<IIQI", version, zlib.crc32(body), 32 + len(body), 0)
    return header + struct.pack("<I", zlib.crc32(header)) + body


def chunk(tag, content):
    return tag + struct.pack("<I", len(content)) + content


def lesson(*parts, name=b"x", photo=b"\x40\0\x40\0"):
    return chunk(b"LESN", chunk(b"NAME", name) + chunk(b"PHOT", photo) + b"".join(parts))


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    return child


def test_format_1_opens_under_any_model(model):
    assert sealed(DATA[32:]) == DATA
    for path in model, FIXTURES / "format-1/synthetic.places":
        recognizer = Recognizer(path, math.inf, taught=FIXTURES / "taught-1/synthetic.own")
        result = recognizer.recognize(FIXTURES / "taught-1/view.png")
        assert (result.place, result.info) == (EXPECTED["place"], EXPECTED["info"])


def test_compressed_lessons_open_whole_and_can_follow_plain_ones(device, own):
    compressed = (FIXTURES / "taught-1-compressed/synthetic.own").read_bytes()
    expected = json.loads((FIXTURES / "taught-1-compressed/expected.json").read_text("utf-8"))
    (((_, (poses, descriptors, sightings, _), *_),),) = (
        photos for *_, photos in _core.read_lessons(compressed, NETWORK)
    )
    assert [zlib.crc32(array) for array in (poses, descriptors, sightings)] == expected["checksums"]
    own.write_bytes(sealed(DATA[32:] + compressed[32:]))
    Recognizer(device).teach("later", facade(22))
    assert own.read_bytes()[32:].startswith(DATA[32:] + compressed[32:])
    recognizer = Recognizer(device, math.inf)
    plain = recognizer.recognize(FIXTURES / "taught-1/view.png")
    assert (plain.place, plain.photo) == (EXPECTED["place"], None)
    result = recognizer.recognize(FIXTURES / "taught-1-compressed/view.png")
    assert (result.place, result.photo) == (expected["place"], expected["photo"])
    assert (result.spots[0].x, result.spots[0].y) == pytest.approx(expected["spot"], abs=1.5)
    assert recognizer.recognize(photograph(22, 0)).place == "later"


def test_photos_of_any_size_give_a_file_that_opens(pupil, device):
    sizes = (1, 1), (2, 2), (5, 6), (7, 7), (1, 640), (480, 3), (17, 640), (40, 40)
    pupil.teach("odd", [facade(20)[:height, :width] for height, width in sizes])
    assert Recognizer(device).taught == {"odd": len(sizes)}


def test_compression_keeps_each_descriptor_close(pupil, own):
    pixels = grey(facade(20))
    pupil.teach("dock", pixels)
    (((_, (poses, descriptors, sightings, _), *_),),) = (
        photos for *_, photos in _core.read_lessons(own.read_bytes(), NETWORK)
    )
    views = _core.describe_views(pixels, (640, 480), _core.TRAINING_VIEWS, 0)[0]
    found = np.concatenate([view[1] for view in views]).astype(float)
    # A keypoint that was sighted once or twice is near a single sighting. Its length is 512.
    errors = [np.linalg.norm(found - row, axis=1).min() for row in descriptors[sightings <= 2]]
    assert len(errors) > 20 and np.median(errors) < 100
    assert own.stat().st_size < 45 * len(poses) + 10_000


DAMAGED = {
    "cut short": [b"", DATA[:20], DATA[:-1], DATA[:32]],
    "checksum": [
        DATA[:at] + bytes([DATA[at] ^ 4]) + DATA[at + 1 :] for at in (8, 17, 30, 40, 9999)
    ],
    "not a file of taught places": [b"my notes"],
    "Upgrade": [sealed(b"", 2), sealed(chunk(b"NEXT", b"")), sealed(lesson(chunk(b"MORE", b"")))],
    "runs past": [sealed(b"LESN\xff\xff\xff\xff"), sealed(lesson(b"abc"))],
    "UTF-8": [
        sealed(lesson(name=name)) for name in (b"\xff", b"\xc0\x80", b"\xed\xa0\x80", b"a\0")
    ],
    "JSON": [sealed(lesson(chunk(b"INFO", text))) for text in (b"[]", b"{", b'{"a":"\xff"}')],
    "size": [sealed(lesson(photo=photo)) for photo in (b"", bytes(4), b"\xff\xff\1\0")],
    "malformed": [
        sealed(lesson(photo=b"\1\0\1\0" + chunk(tag, rows)))
        for tag, rows in [(b"UPR2", bytes(70)), (b"UPZ2", b"\0"), (b"UPZ2", b"\2\0" + bytes(7))]
    ],
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_is_reported_and_never_overwritten(device, own, cause):
    for data in DAMAGED[cause]:
        own.write_bytes(DATA)
        running = Recognizer(device)
        own.write_bytes(data)
        os.utime(own, ns=(0, 0))  # as if the clock had ticked since
        for attempt in (
            lambda: Recognizer(device),
            lambda r=running: r.teach("x", TINY),
            lambda r=running: r.forget(EXPECTED["place"]),
        ):
            with pytest.raises(ModelError, match=cause):
                attempt()
        assert own.read_bytes() == data and EXPECTED["place"] in running.places


def test_what_a_later_version_marks_as_optional_is_passed_over_and_kept(device, own):
    note = chunk(b"note", b"from later")
    own.write_bytes(sealed(note + lesson(note) + DATA[32:]))
    Recognizer(device).forget("x")
    assert own.read_bytes() == sealed(note + DATA[32:])


def test_c_teaches_as_python_does_and_any_file_is_safe_under_the_sanitizers(pupil, own, tmp_path):
    frames = [grey(pixels) for pixels in (facade(20), photograph(20, 3), photograph(0, 3))]
    for name, pixels in zip(("dock", "dock", pupil.places[0]), frames, strict=True):
        pupil.teach(name, pixels)
    pupil.teach("speck", np.zeros((1, 1), np.uint8))
    frames.append(grey(photograph(20, 0))[::2, ::2])
    pgms = [write_pgm(tmp_path / f"{n}.pgm", pixels) for n, pixels in enumerate(frames)]

    rng, odd = np.random.default_rng(0), []
    for rows in b"", bytes(69 * 50), b"\xff" * 69 * 50, rng.bytes(69 * 300), DATA[-69 * 300 :]:
        photo = b"\1\0\x80\2" + b"".join(chunk(tag, rows) for tag in (b"UPR2", b"OWN2", b"OWN1"))
        odd.append(
            sealed(lesson(photo=photo) * 2 + lesson(chunk(b"TWIN", b"x"), name=b"y", photo=photo))
        )
    for coded in bytes(1200), b"\xff" * 1200, rng.bytes(9000):
        parts = [chunk(tag, b"\x2c\1" + coded) for tag in (b"UPZ2", b"OWZ2", b"OWZ1")]
        photo = b"\x40\0\x40\0" + b"".join(parts) + chunk(b"orig", coded[:12])
        odd.append(sealed(lesson(chunk(b"INFO", b'{"spots":[{"x":0,"y":0}]}'), photo=photo) * 2))
    damaged = [data for group in DAMAGED.values() for data in group]
    given = b"".join(struct.pack("<I", len(data)) + data for data in odd + damaged)
    command = built("sanitized").command("drive", "teaching", own.with_suffix(""), *pgms)
    header, answer, *statuses = subprocess.check_output(command, input=given).decode().splitlines()
    assert header == own.read_bytes()[:32].hex()
    assert json.loads(answer)["candidates"][0] == [
        6,
        pupil.recognize(frames[3]).candidates[0].score,
    ]
    assert [status == "0" for status in statuses] == [True] * len(odd) + [False] * len(damaged)


def test_a_lesson_that_was_cut_off_is_as_if_never_begun(device, own):
    own.write_bytes(DATA + lesson()[:-2] + bytes(300_000))
    Recognizer(device).teach("next", TINY)
    assert list(Recognizer(device).taught) == [EXPECTED["place"], "next"]
    assert own.read_bytes() == sealed(own.read_bytes()[32:])


@forking
@pytest.mark.parametrize("start", ["teach the first", "teach another", "forget"])
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(device, own, start):
    """The child kills itself before or after each call that can change a file, in turn."""
    old = set() if start == "teach the first" else {"old"}
    new = set() if start == "forget" else old | {"x"}
    calls = {"write", "flush", "truncate", "fsync", "replace", "rename", "rmdir"}
    Recognizer(device, taught=own.with_name("warm")).teach("x", TINY)
    found = []
    for last in itertools.count():
        own.write_bytes(sealed(lesson(name=b"old"))) if old else own.unlink(missing_ok=True)
        shutil.rmtree(f"{own}.writer", ignore_errors=True)
        recognizer, steps = Recognizer(device), itertools.count()

        def profile(frame, event, call, last=last, steps=steps):
            if event.startswith("c_") and call.__name__ in calls and next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)

        def work(recognizer=recognizer, profile=profile):
            sys.setprofile(profile)
            recognizer.forget(*old) if start == "forget" else recognizer.teach("x", TINY)

        (child := in_child(work)).join()
        found.append(set(Recognizer(device).taught))
        if child.exitcode != -signal.SIGKILL:
            break
    assert child.exitcode == 0 and found.count(old) > 5 and found.count(new) > 1
    assert found == [old] * found.count(old) + [new] * found.count(new)


@forking
@pytest.mark.parametrize("before", [b"", DATA], ids=["first", "later"])
def test_a_full_disk_loses_nothing(device, own, before):
    import resource

    if before:
        own.write_bytes(before)
    recognizer = Recognizer(device)
    taught, limits = recognizer.taught, resource.getrlimit(resource.RLIMIT_FSIZE)

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 1000, limits[1]))
        with pytest.raises(WriteError, match="Free some space"):
            recognizer.teach("x", facade(20))
        assert recognizer.taught == Recognizer(device).taught == taught
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        recognizer.teach("y", TINY)

    (child := in_child(work)).join()
    assert child.exitcode == 0 and Recognizer(device).taught == taught | {"y": 1}


@forking
def test_processes_that_teach_and_forget_at_once_lose_nothing(device):
    def work(name):
        recognizer = Recognizer(device)
        for number in range(5):
            recognizer.teach(f"{name}{number}", TINY)
            recognizer.teach("shared", TINY)
        recognizer.forget(f"{name}0")

    children = [in_child(lambda name=name: work(name)) for name in "abc"]
    assert [child.join() or child.exitcode for child in children] == [0] * 3
    expected = {f"{name}{number}": 1 for name in "abc" for number in range(1, 5)}
    assert Recognizer(device).taught == expected | {"shared": 15}


def test_a_site_holds_nothing_that_was_taught(device, own, tmp_path):
    need_web_tools()
    write_site(device, tmp_path / "before")
    shutil.copy(FIXTURES / "taught-1/synthetic.own", own)
    write_site(device, tmp_path / "after")
    assert read_files(tmp_path / "after") == read_files(tmp_path / "before")
