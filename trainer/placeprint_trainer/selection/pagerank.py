"""The importance of descriptors in a graph of their links (Gao and Lim, section 2.1)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

DAMPING = 0.85


def pagerank(
    count: int, sources: NDArray[np.integer], targets: NDArray[np.integer], rounds: int = 30
) -> NDArray[np.float64]:
    """Gao and Lim's equation 2, Q = (1 - d) / N + d PᵀQ, by iteration. It sums to 1.

    The paper prints the second factor as 1 - d, with which Q would not be a distribution.
    A descriptor with no link out jumps anywhere. The error shrinks by d with each round.
    """
    links_out = np.bincount(sources, minlength=count)
    step = sparse.csr_array((1 / links_out[sources], (targets, sources)), shape=(count, count))
    importance = np.full(count, 1 / max(count, 1))
    for _ in range(rounds):
        importance = DAMPING * (step @ importance)
        importance += (1 - importance.sum()) / max(count, 1)
    return importance
