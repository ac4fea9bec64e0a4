"""The cache that makes loading quick gives what learning gave, and holds nothing forgotten."""

import math
import shutil
import zlib

import numpy as np
import pytest
from safetensors.numpy import load

from placeprint import Recognizer, _core
from placeprint.taught import teacher
from placeprint_bench.town import facade, photograph, place_name
from support import ROOT


@pytest.fixture
def cache(pupil, device, own, monkeypatch):
    monkeypatch.setattr(teacher, "LEAST_PHOTOS", 3)
    for name, place in ("a", 20), ("secret", 21), ("c", 22), (place_name(0), 23):
        pupil.teach(name, facade(place), {"width": 1} if place % 2 else None)
    own.chmod(0o600)
    Recognizer(device)
    return own.with_name(f"{own.name}.cache")


def answers(model, **options):
    recognizer = Recognizer(model, math.inf, camera=600, **options)
    return [recognizer.recognize(photograph(place, 0)) for place in (0, 20, 21, 22, 23, 24, 110)]


def test_a_cached_load_learns_only_what_is_new_and_gives_the_same_answers(cache, device, pupil):
    assert cache.stat().st_mode & 0o777 == 0o600
    pupil.teach("a", photograph(20, 3))
    pupil.teach("late", facade(24))
    assert _core.uncached_photos(Recognizer(device).current()[0].model.core) == 2
    cached = answers(device)
    cache.unlink()
    assert cached == answers(device) and cached[5].place == "late"


def test_a_forgotten_place_leaves_the_cache(cache, device, own):
    stale = cache.read_bytes()
    Recognizer(device).forget("secret")
    assert b"secret" in stale and b"secret" not in cache.read_bytes()
    cache.write_bytes(stale)
    assert [result.place for result in answers(device)[1:4]] == ["a", None, "c"]
    assert b"secret" not in cache.read_bytes()
    own.unlink()
    assert Recognizer(device).taught == {}


def test_a_damaged_or_foreign_cache_is_passed_over(cache, device, own):
    expected, whole = answers(device), cache.read_bytes()
    for data in b"", whole[:5000], whole[:-1] + bytes([whole[-1] ^ 1]):
        cache.write_bytes(data)
        assert answers(device) == expected and cache.read_bytes() == whole
    other = shutil.copy(ROOT / "tests/fixtures/format-2/synthetic.places", device)
    assert [result.place for result in answers(other)[1:4]] == ["a", "secret", "c"]


def test_a_cache_with_a_right_checksum_is_still_checked(cache, pupil):
    rng, whole, refused = np.random.default_rng(0), cache.read_bytes()[4:], 0
    # The checksum starts from the cache's version.
    starts = (zlib.crc32(load(pupil.model.data)["checksum"].tobytes(), n) for n in range(100))
    stored = int.from_bytes(cache.read_bytes()[:4], "little")
    start = next(start for start in starts if zlib.crc32(whole, start) == stored)
    for at in range(8, 200):
        body = whole[:at] + rng.bytes(1) + whole[at + 1 :]
        try:
            _core.with_cache(pupil.model.core, zlib.crc32(body, start).to_bytes(4, "little") + body)
        except ValueError:
            refused += 1
    assert 20 < refused < 190


def test_the_oldest_view_of_too_many_goes_with_its_signature(pupil):
    pupil.teach("many", facade(20))
    speck = np.zeros((2, 2), np.uint8)
    pupil.teach("many", [speck] * 255)
    assert pupil.recognize(facade(20)).shortlist[0] == "many"
    pupil.teach("many", speck)
    result = pupil.recognize(facade(20))
    assert result.place is None and result.shortlist[0] != "many"
