"""Ranking each place's keypoints, by the method that `--select` chooses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import KdTree, Matcher, nearest, pack_tree, rarity_of
from placeprint_trainer.options import Selection
from placeprint_trainer.parallel import Workers
from placeprint_trainer.selection.boosted_keypoints import boost_keypoints
from placeprint_trainer.selection.candidates import find_candidates, keypoints_of, sample_sightings
from placeprint_trainer.selection.commonness import find_commonness
from placeprint_trainer.selection.library import PlaceKeypoints, pack_library, rated
from placeprint_trainer.selection.like_photos import Group
from placeprint_trainer.selection.shared_parts import (
    demoted,
    find_partners,
    find_shared,
    in_company,
)
from placeprint_trainer.views.keypoints import PhotoFeatures
from placeprint_trainer.vocabulary import Vocabulary

CANDIDATES = 1600
"""Kept for a place with one view. It is about three times what the default size holds."""
_KEPT_IN_ALL, _LEAST_KEPT = 6_400_000, 640
"""Many places keep only the best of them, so that training fits into memory."""
_TURNING = 320
_MOST_WITH_DETAILS = 200
_COMMON_POWER = 0.75
"""The exponent on the divisor of equation 3. The paper's 1 favours keypoints that are rare only
because they are seldom detected again."""
_LEAST_RARITY = 0.5
"""A repeated pattern proves little, but still helps to fit the pose."""
_BOOSTED = 100
_BOOSTING_VIEWS = 40


@dataclass(frozen=True)
class Candidates:
    keypoints: PlaceKeypoints
    importance: NDArray[np.float64]
    """Within the place, in descending order."""


@dataclass(frozen=True)
class Weighed:
    keypoints: PlaceKeypoints
    """In order of importance within the place."""
    worth: NDArray[np.float32]
    look_alikes: list[int]


def keeps_all(places: int) -> bool:
    """Whether a run of so many places holds every candidate, and keypoints at their own angles."""
    return places * CANDIDATES <= _KEPT_IN_ALL


def keeps_details(places: int) -> bool:
    """Whether a model of so many places has room for details, at its default size or near it."""
    return places <= _MOST_WITH_DETAILS


def place_candidates(
    photos: Sequence[PhotoFeatures[np.int8]],
    groups: Sequence[Group],
    method: Selection,
    others: Sequence[KdTree],
    background: KdTree,
    rng: np.random.Generator,
) -> Candidates:
    """The part of selection that looks at one place. `others` are photos of other places."""
    found = _unrated(photos, groups, method, others, rng)
    return Candidates(rated(found.keypoints, background), found.importance)


def turning_keypoints(
    photos: Sequence[PhotoFeatures[np.int8]], groups: Sequence[Group], background: KdTree
) -> PlaceKeypoints:
    """The most repeatable of a place's keypoints at their own angles. Few are kept, since they only
    have to give a first pose."""
    keypoints, _ = find_candidates(photos, groups, int(_TURNING * len(groups) ** 0.5))
    return rated(keypoints, background)


def detail_keypoints(
    photos: Sequence[PhotoFeatures[np.int8]], groups: Sequence[Group], background: KdTree
) -> PlaceKeypoints:
    """The finest keypoints of each stored photo, with every photo's best before any second."""
    details = [photos[group.photos[0]].details for group in groups]
    keypoints = keypoints_of([*enumerate(details)], photos, groups)
    ranks = np.concatenate([np.arange(len(view.poses)) for view in details])
    return rated(keypoints.take(np.argsort(ranks, kind="stable")[:CANDIDATES]), background)


def _unrated(
    photos: Sequence[PhotoFeatures[np.int8]],
    groups: Sequence[Group],
    method: Selection,
    others: Sequence[KdTree],
    rng: np.random.Generator,
) -> Candidates:
    limit = int(CANDIDATES * len(groups) ** 0.5)
    if method is Selection.RANDOM:
        keypoints = sample_sightings(photos, groups, limit, rng)
        return Candidates(keypoints, np.ones(len(keypoints)))
    keypoints, importance = find_candidates(photos, groups, limit)
    if method is Selection.BOOSTED and others and len(keypoints):
        own = [
            view.descriptors for photo in photos for view in photo.views if len(view.descriptors)
        ]
        trees = [pack_tree(own[i]) for i in rng.permutation(len(own))[:_BOOSTING_VIEWS]]
        least = nearest(keypoints.descriptors, [*trees, *others])[1]
        chosen = boost_keypoints(least, np.arange(least.shape[1]) < len(trees), _BOOSTED).keypoints
        # Past the boosted ones, those that lie nearest the place's views against the rest.
        gaps = least[:, : len(trees)].mean(1) - least[:, len(trees) :].mean(1)
        gaps[chosen] = np.arange(len(chosen)) - 1e6
        return Candidates(keypoints.take(np.argsort(gaps, kind="stable")), np.ones(len(keypoints)))
    return Candidates(keypoints, importance)


def weigh_batch(
    batch: Sequence[Candidates],
    first: int,
    places: int,
    method: Selection,
    rng: np.random.Generator,
    workers: Workers,
) -> list[Weighed]:
    """A run of places from number `first` on, of `places` in all."""
    commonness = find_commonness([own.keypoints.descriptors for own in batch], first, rng, workers)
    kept = min(max(_KEPT_IN_ALL // places, _LEAST_KEPT), CANDIDATES)
    weighed = []
    for own, common in zip(batch, commonness, strict=True):
        worth = own.importance
        if method is Selection.PAGERANK:
            worth = worth / common.importance**_COMMON_POWER  # Gao and Lim, equation 3
            worth *= _LEAST_RARITY + rarity_of(own.keypoints.traits)
        limit = int(kept * len(own.keypoints.photo_sizes) ** 0.5)
        rows = np.sort(np.argsort(-worth, kind="stable")[:limit])
        weighed.append(
            Weighed(own.keypoints.take(rows), worth[rows].astype(np.float32), common.look_alikes)
        )
    return weighed


def order_by_worth(
    places: list[Weighed],
    look_alikes: Sequence[Sequence[int]],
    vocabulary: Vocabulary,
    workers: Workers,
) -> tuple[list[PlaceKeypoints], list[PlaceKeypoints]]:
    """Each place's keypoints, best first, and those of them that other places show too.

    `places` is emptied on the way, so that no keypoint is held twice.
    """
    ordered, shared = [], []
    for mask in _sharing(places, look_alikes, vocabulary, workers):
        place = places.pop(0)
        rows = np.argsort(-place.worth, kind="stable")
        ordered.append(demoted(place.keypoints.take(rows), mask[rows], int((~mask).sum())))
        shared.append(place.keypoints.take(mask))
    return ordered, shared


def _sharing(
    places: Sequence[Weighed],
    look_alikes: Sequence[Sequence[int]],
    vocabulary: Vocabulary,
    workers: Workers,
) -> list[NDArray[np.bool_]]:
    """For each place, which keypoints lie on something that it shares with others."""
    # Without traits, since a sign counts as shared however often its letters repeat.
    library = pack_library([place.keypoints for place in places])._replace(
        traits=np.empty(0, np.uint8)
    )
    alike = [
        [*dict.fromkeys([*own.look_alikes, *more])]
        for own, more in zip(places, look_alikes, strict=True)
    ]
    matcher = Matcher(library, pack_tree(vocabulary.background))

    numbers = range(len(places))
    others = in_company(
        workers.map(
            "Seeking shared signs",
            lambda i: find_partners(places[i].keypoints, alike[i], matcher),
            numbers,
        )
    )
    return workers.map("", lambda i: find_shared(places[i].keypoints, others[i], matcher), numbers)
