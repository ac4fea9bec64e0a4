"""C and JavaScript grow the very map that Python does."""

import json
import math
import random
import struct
import subprocess
import zlib

import pytest

from native_builds import built
from node_runner import need_web_tools, run_node
from placeprint import Map
from reference_cases import write_pgm

LIMIT = 5


@pytest.fixture
def story(street, tmp_path):
    """Frames that go along a street and jump back, and what Python makes of them."""
    frames = [*street(0)[:24:3], *street(1)[:6:3]]
    site = Map(tmp_path / "python.map", math.inf, max_keyframes=LIMIT)
    site.name(site.add(frames[0]), "dock", {"floor": 2})
    seen = [site.see(frame, 2 * n) for n, frame in enumerate(frames)]
    assert seen[-1].loop and seen[-2].place == "dock" and len(site.keyframes) == LIMIT
    return [write_pgm(tmp_path / f"{n}.pgm", frame) for n, frame in enumerate(frames)], seen


def sealed(data):
    header = data[:12] + struct.pack("<IQI", zlib.crc32(data[32:]), len(data), 0)
    return header + struct.pack("<I", zlib.crc32(header)) + data[32:]


def test_c_does_and_takes_no_harm_from_malformed_files(story, tmp_path):
    (paths, seen), data = story, (tmp_path / "python.map").read_bytes()
    tags = b"VOCA KEYF LINK PLAC DROP POSE SIGN EDGE CUTS TRAI OVER NAME".split()
    rng, files = random.Random(0), [data]
    for tag in tags * 5:
        altered = bytearray(data)
        altered[max(data.rfind(tag), 32) + rng.randrange(12 + 28 * (tag == b"KEYF"))] ^= (
            1 << rng.randrange(8)
        )
        files.append(sealed(bytes(altered)))
    done = subprocess.run(
        built("sanitized").command("drive", "maps", *paths),
        input=b"".join(struct.pack("=I", len(file)) + file for file in files),
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    lines = done.stdout.decode().splitlines()
    assert lines[: len(seen)] == [
        f"{-1 if s.keyframe is None else s.keyframe} {s.place or '-'}"
        + (f" {s.loop.keyframe} {s.loop.confidence:.9f} {len(s.loop.points)}" if s.loop else "")
        for s in seen
    ]
    header, whole, *statuses = lines[len(seen) :]
    assert (header, whole) == (data[:32].hex(), "0")
    assert len(statuses) == 5 * len(tags) and {"0", "2"} <= set(statuses) <= {"0", "2", "3"}


def test_node_and_chromium_do(story, tmp_path):
    need_web_tools()
    seen = [vars(own) | {"loop": own.loop and own.loop.to_dict()} for own in story[1]]
    (tmp_path / "expected.json").write_text(json.dumps(seen))
    run_node("map.test.js", SITE=tmp_path)
