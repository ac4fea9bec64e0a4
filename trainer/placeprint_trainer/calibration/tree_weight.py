"""What the trees' vote adds to the signatures' similarity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_WEIGHTS = (0.125, 0.25, 0.5)
"""The weights that are tried, as the votes' standard deviation over the similarity's."""
_LEAST_GAIN = 2.0
"""The gain that a weight needs, in standard errors. Trees with a weight cost time on every frame,
so a chance gain must not give them one."""


def fit_tree_weight(
    cues: Sequence[tuple[list[float], list[float]]], places: Sequence[int]
) -> float:
    """The weight that ranks unseen views' own places highest, by mean log rank, or 0."""
    seen = [(*cue, place) for cue, place in zip(cues, places, strict=True) if cue[1]]
    if not seen:
        return 0.0
    similarity, votes, own = (np.array(column) for column in zip(*seen, strict=True))
    unit = np.median(similarity.std(1)) / max(np.median(votes.std(1)), 1.0)

    def losses(weight: float) -> NDArray[np.float64]:
        scores = similarity + weight * unit * votes
        return np.asarray(np.log((scores >= scores[np.arange(len(own)), own, None]).sum(1)))

    best = min(_WEIGHTS, key=lambda weight: losses(weight).mean())
    gains = losses(0) - losses(best)
    sure = gains.mean() > _LEAST_GAIN * gains.std() / np.sqrt(len(gains)) > 0
    return float(f"{best * unit:.3g}") if sure else 0.0
