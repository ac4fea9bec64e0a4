"""A map's file keeps the promises of taught places."""

import math
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

from placeprint import Map, ModelError, Recognizer
from placeprint.errors import WriteError
from placeprint_bench.town import facade
from support import ROOT, grey

WRITER = """
import sys, numpy, placeprint
site, frames = placeprint.Map(sys.argv[1]), numpy.load(sys.argv[2])
while True:
    for n, frame in enumerate(frames):
        print(site.add(frame), n, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "site.map"


def answers(site, frames):
    return [(loop := site.query(frame)) and loop.to_dict() for frame in frames]


def test_it_is_made_at_once_and_answers_alike_when_it_is_opened_again(street, path):
    site = Map(path, math.inf)
    empty = path.stat().st_size
    assert Map(path).keyframes == []
    for frame in street(0)[:12]:
        site.add(frame)
    site.name(4, "dock", {"floor": 2})
    assert (path.stat().st_size - empty) / 12 <= 30_000
    frames, again = street(1)[:12:2], Map(path, math.inf)
    assert answers(again, frames) == answers(site, frames) and again.names == {4: "dock"}
    assert again.add(frames[0]) == 12


def test_looking_leaves_the_file_as_it_is(street, path):
    Map(path).add(street(0)[0])
    before = path.read_bytes()
    site = Map(path, math.inf)
    assert (
        site.see(street(1)[0], 0, add=False).loop
        and not site.see(street(1)[20], 1, add=False).keyframe
    )
    assert path.read_bytes() == before


def test_a_limit_bounds_the_file_while_another_program_keeps_up(street, path):
    site, other, sizes = Map(path, math.inf, max_keyframes=8), Map(path, math.inf), []
    path.chmod(0o600)
    for n, frame in enumerate(street(0)[:30]):
        assert (site if n % 5 else other).add(frame) == n
        sizes.append(path.stat().st_size)
    assert max(sizes) < 1.5 * sizes[7] and path.stat().st_mode & 0o777 == 0o600
    assert Map(path).keyframes == site.keyframes and len(site.keyframes) == 8


def test_a_keyframe_whose_header_was_never_written_is_ignored(path):
    site = Map(path, math.inf)
    site.add(facade(0))
    header = path.read_bytes()[:32]
    site.add(facade(1))
    path.write_bytes(header + path.read_bytes()[32:-100])
    assert Map(path).keyframes == [0] and site.add(facade(2)) == 1
    assert Map(path, math.inf).query(facade(2)).keyframe == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "cut short"),
        (lambda data: b"", "cut short"),
        (lambda data: data[:-999] + bytes([data[-999] ^ 1]) + data[-998:], "checksum"),
        (lambda data: re.sub(b"(?s)KEYF....", b"KEYF\xff\xff\xff\xff", data), "past its end"),
        (lambda data: b"PPTAUGHT" + data[8:], "is not a map"),
    ],
)
def test_a_damaged_file_is_refused_and_never_written_to(path, damage, cause):
    site = Map(path)
    Map(path).add(facade(0))
    path.write_bytes(damaged := damage(path.read_bytes()))
    for call in lambda: Map(path), lambda: site.add(facade(1)), lambda: site.add(facade(1)):
        with pytest.raises(ModelError, match=cause):
            call()
    assert path.read_bytes() == damaged


def test_a_map_is_not_taken_for_taught_places(path):
    Map(path)
    with pytest.raises(ModelError, match="not a file of taught places"):
        Recognizer(None, taught=path)


def test_a_keyframe_that_cannot_be_saved_is_not_kept(path, monkeypatch):
    def full(file):
        raise OSError(28, "No space left on device")

    site = Map(path)
    with monkeypatch.context() as patch, pytest.raises(WriteError, match="No space"):
        patch.setattr("placeprint.taught.file.flush_file", full)
        site.add(facade(0))
    assert site.add(facade(1)) == 0 and Map(path).keyframes == [0]


def test_writers_that_race_and_are_killed_lose_nothing_acknowledged(path, tmp_path):
    frames = [[grey(facade(n))[::2, ::2] for n in range(at, at + 8)] for at in (0, 20)]
    writers = []
    for number, own in enumerate(frames):
        np.save(tmp_path / f"{number}.npy", own)
        command = [sys.executable, "-c", WRITER, path, tmp_path / f"{number}.npy"]
        writers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    try:
        told = [[next(writer.stdout).split() for _ in range(8)] for writer in writers]
    finally:
        for writer in writers:
            writer.send_signal(signal.SIGKILL), writer.communicate()
    site = Map(path, math.inf)
    for own, lines in zip(frames, told, strict=True):
        for number, n in np.array(lines, int):
            assert site.query(own[n], before=number + 1).keyframe == number


def test_a_map_of_format_1_opens(path):
    """It has a mask, a name and a dropped keyframe."""
    fixture = ROOT / "tests/fixtures/map-1"
    path.write_bytes((fixture / "synthetic.map").read_bytes())
    site = Map(path, math.inf)
    loop = site.query(fixture / "view.png")
    assert site.keyframes == [0, 1, 2, 3, 4, 6, 7, 8, 9] and loop.keyframe in (8, 9)
    assert (loop.place, loop.info) == ("hall", {"floor": 2})
    assert site.add(facade(20)) == 10 and Map(path, math.inf).query(facade(20)).keyframe == 10
