"""Selecting descriptors by their PageRank: Gao and Lim, section 2."""

import numpy as np
from numpy.typing import NDArray

from placeprint_bench.papers.neighbours import Neighbours
from placeprint_bench.papers.photo_set import Descriptors
from placeprint_trainer.selection.pagerank import pagerank

LINKS = 10
"""The k of the graph, which the paper leaves open. Each link is equally likely."""


def importance(descriptors: Descriptors, links: int = LINKS) -> NDArray[np.float64]:
    """The stationary distribution of the sparse k-nearest-neighbour graph (section 2.1)."""
    neighbours = Neighbours(descriptors).query(descriptors, links + 1)
    linked = (neighbours >= 0) & (neighbours != np.arange(len(descriptors))[:, None])
    sources, ranks = np.nonzero(linked & (linked.cumsum(1) <= links))
    return pagerank(len(descriptors), sources, neighbours[sources, ranks], rounds=60)


def importance_ratios(
    own: list[NDArray[np.float64]], overall: NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """Equation 3. `overall` is the importance of all places' descriptors, laid end to end."""
    parts = np.split(overall, np.cumsum([len(place) for place in own])[:-1])
    return [place / part for place, part in zip(own, parts, strict=True)]


def select(descriptors: Descriptors, worth: NDArray[np.float64], count: int) -> Descriptors:
    """The top `count` (section 2.3)."""
    return descriptors[np.argsort(-worth, kind="stable")[:count]]
