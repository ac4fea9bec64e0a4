"""A session stays within the memory that docs/c.md states for its frames' size."""

import re

import cv2
import numpy as np
import pytest

from native_builds import built
from placeprint_bench import town
from reference_cases import write_pgm
from support import ROOT, grey

STATED = re.findall(
    r"^\| (\d+) × (\d+) \| (\d+) MB \|", (ROOT / "docs/c.md").read_text("utf-8"), re.MULTILINE
)


def demanding_frames(width, height):
    """Places near and far, which are refined, followed and looked at again; a stranger, which goes
    through the whole ladder; and noise of two grains, which has the most extrema."""

    def sized(pixels):
        return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_CUBIC)

    yield sized(grey(town.photograph(78, 0)))
    for place, margin in enumerate([0, 200, 500, 900]):
        yield sized(np.pad(grey(town.photograph(place, 0)), margin, constant_values=128))
    for side in 160, 320:
        yield sized(np.random.default_rng(0).integers(0, 256, (side, side), np.uint8))


def test_the_docs_state_several_sizes():
    assert len(STATED) >= 4


@pytest.mark.parametrize(("width", "height", "megabytes"), [tuple(map(int, s)) for s in STATED])
def test_a_session_stays_within_its_stated_memory(model, tmp_path, width, height, megabytes):
    frames = enumerate(demanding_frames(width, height))
    paths = [write_pgm(tmp_path / f"{number}.pgm", pixels) for number, pixels in frames]
    (most,) = map(int, built("native").lines("memory", model, *paths))
    print(most)
    assert 0.5 * megabytes < most / 1e6 <= megabytes
