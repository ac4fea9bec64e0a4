"""Synthetic sites, each walked twice, with a look-alike of it that is walked once."""

from typing import NamedTuple

import cv2
import numpy as np

from placeprint.pictures.frames import Pixels
from placeprint_bench import town
from placeprint_bench.drawn import shots
from placeprint_bench.drawn.corridor import Corridor, with_rim
from placeprint_bench.films import swaying

FRAMES = 72
"""Of a lap, which ends where it starts."""
_CLUTTER = (0.1, 0.25, 0.5, 1.2, 3)
_FRONTS, _FIRST_FACADE = 12, 3_000_000
"""The second is beyond those that the demo, the tests and the other fits use."""


class Laps(NamedTuple):
    first: list[Pixels]
    second: list[Pixels]
    """Frame n is where that of the first is. Every other site has it by lamplight."""
    elsewhere: list[Pixels]
    """A stretch of another site, built of the same parts."""


def draw(seed: int) -> Laps:
    """A corridor, a corridor through a fisheye, or a street."""
    walks = [_lap(2 * seed + other, lap, seed) for other, lap in ((0, 0), (0, 1), (1, 0))]
    if seed % 2:
        walks[1] = _by_lamplight(walks[1], np.random.default_rng([seed, 27]))
    if seed % 3 == 1:
        walks = [[with_rim(frame, n / 2) for n, frame in enumerate(own)] for own in walks]
    return Laps(walks[0], walks[1], walks[2][FRAMES // 8 : FRAMES // 2])


def _lap(site: int, lap: int, kind: int) -> list[Pixels]:
    if kind % 3 < 2:
        corridor = Corridor(site, (14, 8), _CLUTTER[kind % len(_CLUTTER)])
        return [f for f, _ in corridor.walk(FRAMES, 2 * site + lap, (160, 120), kind % 3 == 1)]
    numbers = _FIRST_FACADE + site * _FRONTS + np.arange(_FRONTS + 1) % _FRONTS
    fronts = np.hstack([cv2.pyrDown(town.facade(int(n))[..., 1]).astype(np.uint8) for n in numbers])
    step = fronts.shape[1] * _FRONTS // (_FRONTS + 1) // FRAMES
    views = (fronts[:, step * n + lap * step // 2 :][:, :320] for n in range(FRAMES))
    return [next(swaying(view, 1, 2 * n + lap)) for n, view in enumerate(views)]


def _by_lamplight(frames: list[Pixels], rng: np.random.Generator) -> list[Pixels]:
    """The light changes every few frames."""
    lights = rng.integers(2**31, size=len(frames))
    lit = (shots.lamplight(f, np.random.default_rng(lights[n // 6])) for n, f in enumerate(frames))
    noisy = (shots.shade(frame, rng) + rng.normal(0, 4, frame.shape) for frame in lit)
    return [np.clip(frame, 0, 255).astype(np.uint8) for frame in noisy]
