"""The importance of each keypoint over all places: the divisor of Gao and Lim's equation 3."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import Projected, nearest, pack_tree
from placeprint_trainer.parallel import Workers
from placeprint_trainer.selection.library import starts_of
from placeprint_trainer.selection.pagerank import pagerank

BATCH = 256
"""The most places in one graph, which keeps time linear in their number."""
_HANDS = 7
_LINK_DISTANCE = 350
"""Keypoints further apart than this are not linked, since they would seldom compete for a match."""
_TWIN_DISTANCE = 150
"""Keypoints nearer than this probably show the same thing."""
_LOOK_ALIKES = 5


class Commonness(NamedTuple):
    importance: NDArray[np.float64]
    """Of each of one place's keypoints in the graph of all places, with a mean near 1."""
    look_alikes: list[int]
    """The places with most keypoints that are nearly identical to this one's."""


def batch_ends(places: int) -> set[int]:
    """The last place of each batch."""
    return {int(batch[-1]) for batch in np.array_split(np.arange(places), -(-places // BATCH))}


def find_commonness(
    places: Sequence[Projected], first: int, rng: np.random.Generator, workers: Workers
) -> list[Commonness]:
    """PageRank on links from each keypoint to its neighbours in other places of one batch.

    The places are split at random into a few groups ("hands"), and a keypoint links to its nearest
    neighbour in each group but its own. That gives approximate nearest neighbours at the cost of a
    few kd-tree searches.
    """
    descriptors = np.concatenate(places)
    starts = starts_of([len(place) for place in places])
    owner = np.repeat(np.arange(len(places)), np.diff(starts))
    hand = (rng.permutation(len(places)) % _HANDS)[owner]

    def links_into(number: int) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.int16]]:
        inside, outside = np.flatnonzero(hand == number), np.flatnonzero(hand != number)
        if not len(inside):
            return inside, inside, np.empty(0, np.int16)
        rows, distances = nearest(descriptors[outside], [pack_tree(descriptors[inside])], 5)
        near = distances[:, 0] < _LINK_DISTANCE
        return outside[near], inside[rows[near, 0]], distances[near, 0]

    links = workers.map("", links_into, range(_HANDS))
    sources, targets, distances = (np.concatenate(column) for column in zip(*links, strict=True))
    importance = len(descriptors) * pagerank(len(descriptors), sources, targets)

    twins = np.zeros((len(places), len(places)), np.int64)
    close = distances < _TWIN_DISTANCE
    np.add.at(twins, (owner[sources[close]], owner[targets[close]]), 1)
    twins += twins.T
    np.fill_diagonal(twins, -1)
    alike = first + np.argsort(-twins, kind="stable")[:, : min(_LOOK_ALIKES, len(places) - 1)]
    return [
        Commonness(part, row.tolist())
        for part, row in zip(np.split(importance, starts[1:-1]), alike, strict=True)
    ]
