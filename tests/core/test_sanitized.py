"""Damaged models, wrong calls and mid-frame deadlines, through placeprint.h under ASan and UBSan.

PLACEPRINT_EFFORT multiplies the cases. From 211 on, the deadline falls at every look at the clock.
"""

import os
import random
import struct
import subprocess
from collections import Counter

import cv2
import pytest

import damaged_models as damage
from native_builds import built
from reference_cases import write_pgm

EFFORT = int(os.environ.get("PLACEPRINT_EFFORT", "1"))
OPENED, REFUSALS = 0, {1, 2, 3}


@pytest.fixture(scope="module")
def small(reference, tmp_path_factory):
    """For each model, its first place and its stranger at 320 pixels, which is quicker."""
    folder, frames = tmp_path_factory.mktemp("small"), {}
    for name, cases in reference.items():
        stranger = [answer["reason"] for answer in cases.answers].index("unknown")
        paths = cases.frames[0], cases.frames[stranger]
        pictures = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths]
        frames[name] = [
            write_pgm(folder / path.name, cv2.resize(p, (320, 240), interpolation=cv2.INTER_AREA))
            for path, p in zip(paths, pictures, strict=True)
        ]
    return frames


def statuses(cases, frames, way):
    """How often each status came. The whole model goes first, and must open."""
    parts, counts = damage.Parts(cases.model.read_bytes()), Counter()
    command = built("sanitized").command("drive", "models", *frames)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:

        def status(what, data):
            driver.stdin.write(struct.pack("=I", len(data)) + data)
            driver.stdin.flush()
            line = driver.stdout.readline()
            assert line, f"it crashed on: {what}"
            return int(line.split()[0])

        assert status("the whole model", parts.rebuilt()) == OPENED
        counts.update(status(*case) for case in way(parts, random.Random(0), 40 * EFFORT))
    assert driver.returncode == 0
    print(dict(counts))
    return counts


@pytest.mark.parametrize("way", [damage.cuts, damage.flips])
@pytest.mark.parametrize("name", ["trees", "format-1"])
def test_a_cut_or_altered_model_is_refused(reference, small, name, way):
    counts = statuses(reference[name], small[name], way)
    assert counts and counts.keys() <= REFUSALS


@pytest.mark.parametrize("way", [damage.mended_flips, damage.other_arrays, damage.other_settings])
@pytest.mark.parametrize("name", ["town", "format-1"])
def test_with_its_checksum_mended_it_is_refused_or_harmless(reference, small, name, way):
    counts = statuses(reference[name], small[name], way)
    assert counts.pop(OPENED) > 0 and counts and counts.keys() <= REFUSALS


def test_altered_trees_are_refused_or_harmless(reference, small):
    counts = statuses(reference["trees"], small["trees"], damage.other_trees)
    assert counts.pop(OPENED) > 0 and counts and counts.keys() <= REFUSALS


def test_wrong_arguments_are_refused_and_odd_ones_are_harmless(reference, small):
    done = built("sanitized").run("drive", "arguments", reference["trees"].model, small["trees"][0])
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["town", "trees", "format-1"])
def test_after_a_deadline_anywhere_in_a_frame_the_next_is_right(reference, small, name):
    step = max(211 // EFFORT, 1)
    lines = built("sanitized").lines(
        "drive", "deadlines", reference[name].model, step, *small[name]
    )
    print(lines)
    looks, tried, cut = map(sum, zip(*(map(int, line.split()) for line in lines), strict=True))
    assert looks > 200 and cut > tried / 2


def test_a_damaged_network_is_refused_or_harmless(reference, small):
    counts = statuses(reference["town"], small["town"], damage.other_networks)
    assert counts.pop(OPENED) > 0 and counts and counts.keys() <= REFUSALS
