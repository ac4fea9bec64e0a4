"""Ranking the places before any is verified, from the signatures and the trees."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_FULL_WORD = 47**3
"""What a word adds to the likeness when all its signs agree."""
_STEPS = 1 << 20
"""Scores are ranked as whole numbers, with ties going to the earlier place."""


class Shortlist(NamedTuple):
    places: list[int]
    scores: list[float]
    """How far each place stands above the mean of all."""


def signature_scales(signatures: NDArray[np.int16]) -> NDArray[np.float64]:
    """The stored side of the likeness's normalization, for (signatures, words, 3)."""
    held = np.maximum((signatures[:, :, 2] < 0).sum(1), 1)
    scales: NDArray[np.float64] = 1 / (_FULL_WORD * np.sqrt(held))
    return scales


def place_likeness(
    sums: NDArray[np.int32],
    words_held: int,
    scales: NDArray[np.float64],
    baselines: NDArray[np.float32],
    starts: NDArray[np.int32],
) -> NDArray[np.float64]:
    """Each place's best signature, less what that signature scores against any photo at all."""
    likeness = sums * scales / math.sqrt(max(words_held, 1)) - baselines
    return np.maximum.reduceat(likeness, starts[:-1])


def rank_places(scores: NDArray[np.float64], length: int) -> Shortlist:
    count = len(scores)
    steps = np.floor(scores * _STEPS).astype(np.int64)
    keys = np.arange(count) - steps * count
    if count > 4 * length:
        keys = np.partition(keys, length)[:length]
    places = np.sort(keys)[:length] % count
    leads = (steps[places] - int(steps.sum()) / count) / _STEPS
    return Shortlist(places.tolist(), leads.tolist())
