"""Choosing the reference keypoints, by boosting trees on the profiles that candidates induce."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import EDGES, LEAF, Projected, References, as_stored
from placeprint_trainer.parallel import Workers
from placeprint_trainer.selection.library import PlaceKeypoints
from placeprint_trainer.shortlist.boosted_trees import boost
from placeprint_trainer.shortlist.ensemble import Ensemble

PROFILED = 400
"""Keypoints of a view that its profiles are taken from."""
_EDGE_QUANTILES = (0.00025, 0.001)
"""Where a profile's bins end, as quantiles of the distances to all keypoints. Bins of equal width
would mostly count distant keypoints, which say nothing about a place."""
_NEAR_SHARE = 0.15
"""A tree may split on a reference's least distance only below this quantile. A small distance means
that the reference is in view, while differences among large ones are noise."""
_MOST_VIEWS, _VIEWS_IN_ALL = 60, 40_000
_EDGE_SAMPLE = 24_000


@dataclass(frozen=True)
class Effort:
    candidates: int
    references: int
    trees: int
    votes: int
    """The most leaf weights in all. onnxruntime's loading time and memory grow with them."""


FUSED = Effort(256, 128, 32, 50_000)
LONE = Effort(2048, 1024, 500, 2_000_000)


def choose_references(
    places: Sequence[PlaceKeypoints],
    views_of: Callable[[int], list[Projected]],
    spare: Projected,
    effort: Effort,
    rng: np.random.Generator,
    workers: Workers,
) -> tuple[Projected, NDArray[np.int16], Ensemble]:
    """The references, their bins' edges and the trees. `spare` fills in for a tiny library."""
    count, order = len(places), rng.permutation(len(places))
    each = min(-(-effort.candidates // count), LEAF)
    best = [
        places[p].descriptors[n : n + 1] for n in range(each) for p in order[: effort.candidates]
    ]
    wanted = min(effort.candidates, count * LEAF)
    candidates = np.concatenate([*best, np.resize(spare, (wanted, spare.shape[1]))])[:wanted]
    sample = [descriptors for p in order[:64] for descriptors in views_of(p)[:8]]
    edges = profile_edges(
        candidates, rng.permutation(np.concatenate([*sample, spare]))[:_EDGE_SAMPLE]
    )

    measuring = References(candidates, 0, edges)
    limit, seed = int(np.clip(_VIEWS_IN_ALL // count, 4, _MOST_VIEWS)), int(rng.integers(2**31))

    def profiles_of(place: int) -> NDArray[np.int16]:
        views = views_of(place)
        chosen = np.random.default_rng([seed, place]).permutation(len(views))[:limit]
        return np.concatenate([measuring.profiles(views[view]) for view in chosen]).astype(np.int16)

    parts = workers.map("Measuring profiles", profiles_of, range(count))
    labels = np.repeat(np.arange(count), [len(part) for part in parts])
    profiles = np.concatenate(parts).reshape(len(labels), EDGES + 1, -1)
    near = np.quantile(profiles[:, -1], max(_NEAR_SHARE, 1 / count), axis=0).astype(np.int16)
    np.minimum(profiles[:, -1], near, out=profiles[:, -1])

    # A first boosting tries every candidate a few times, and the second uses those that served.
    chosen = np.arange(wanted)
    if wanted > effort.references:
        trial = workers.track(
            "Choosing references", boost(profiles, labels, count, wanted // 4, rng), wanted // 4
        )
        usefulness = sum((gains for _, gains in trial), np.zeros(wanted))
        chosen = np.sort(np.argsort(-usefulness, kind="stable")[: effort.references])
    rounds = min(effort.trees, 1 + 10 * (count - 1))
    grown = boost(np.ascontiguousarray(profiles[:, :, chosen]), labels, count, rounds, rng)
    trees = [tree for tree, _ in workers.track("Boosting trees", grown, rounds)]
    kept = np.searchsorted(np.cumsum([len(tree.votes) for tree in trees]), effort.votes) + 1
    return candidates[chosen], np.ascontiguousarray(edges[:, chosen]), Ensemble(trees[:kept], count)


def profile_edges(references: Projected, sample: Projected) -> NDArray[np.int16]:
    """(2, references): the distances within which set shares of `sample` lie."""
    points, columns = sample.astype(np.float32), []
    for first in range(0, len(references), 256):
        rows = as_stored(references[first : first + 256]).astype(np.float32)
        squares = (rows**2).sum(1)[:, None] + (points**2).sum(1) - 2 * rows @ points.T
        columns.append(np.quantile(squares / 16, _EDGE_QUANTILES, axis=1))
    return np.ascontiguousarray(np.concatenate(columns, axis=1), np.int16)
