"""The evidence that each place needs, from its own hardest strangers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import rarity_of

_USUAL_RARITY = 0.6
_LEAST, _MOST = 0.85, 1.3
"""Of the threshold, for a place that repeats nothing and for one that is all windows."""
_OVERLAPS = 2
"""So many other places may truly show a part of this one, as its neighbours on a path do."""
_MARGIN, _CAP = 1.4, 4.0
"""Over what the next place gathers by chance, and the most that this makes of the threshold."""
_USUAL_MIRROR, _MOST_FOR_MIRROR = 7.0, 1.55
"""A mirror image is built as the place is. But a symmetric place matches it, so it has a cap."""


def own_bar(traits: NDArray[np.uint8], threshold: float) -> float:
    """A place is its own first stranger: where it repeats itself, others will repeat it too."""
    rarity = max(float(rarity_of(traits).mean()), 0.01) if len(traits) else _USUAL_RARITY
    return threshold * float(np.clip((_USUAL_RARITY / rarity) ** 0.5, _LEAST, _MOST))


def tried_bar(bar: float, mirrored: float) -> float:
    """`mirrored` is the evidence that the place's mirror image drew from it, looked at as it is."""
    return bar * float(np.clip((mirrored / _USUAL_MIRROR) ** 0.5, 1, _MOST_FOR_MIRROR))


def raised_bar(bar: float, gathered: Sequence[float], threshold: float) -> float:
    """`gathered` has the most that each other place's photos drew from this one, in evidence."""
    chance = [0.0, *sorted(gathered)[:-_OVERLAPS]][-1]
    return max(bar, min(_MARGIN * chance, _CAP * threshold))
