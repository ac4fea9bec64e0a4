"""Finding what several places share, such as logos and display cases, to lower its weight."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from placeprint_trainer.engine import Matcher, with_less_rarity
from placeprint_trainer.selection.library import PlaceKeypoints

SHARERS = 2
"""How many other places must show a thing for it to count as shared. If only one does, the decision
between the two is left to the scorer."""
_LEAST_EVIDENCE = 24
"""Similar façades seldom reach this by chance."""
_TRIED_KEYPOINTS, _MOST_PARTNERS = 800, 8
_ROUNDS = 3
"""A place is matched by one map at a time, so each round can find one more shared thing."""
_AMPLE = 400
"""A place with this many unshared keypoints can be recognized without the shared ones."""
_REACH = 10
"""A keypoint is shared if it lies within this many pixels, plus four sigmas, of a shared inlier."""


def find_partners(place: PlaceKeypoints, look_alikes: Sequence[int], matcher: Matcher) -> set[int]:
    """Those of the look-alikes that truly show something of the place."""
    partners = set()
    for photo, size in enumerate(place.photo_sizes.tolist()):
        own = place.take(np.flatnonzero(place.photos == photo)[:_TRIED_KEYPOINTS])
        matches = matcher.match(own.descriptors, own.poses, size, look_alikes)
        partners |= {
            p for p, m in zip(look_alikes, matches, strict=True) if m.evidence >= _LEAST_EVIDENCE
        }
    return partners


def in_company(partners: Sequence[set[int]]) -> list[list[int]]:
    """For each place, the partners with which it forms a triangle of mutual matches.

    All the places that share a sign match each other. Stops along a path overlap only in a chain.
    If the middle one's overlap counted as shared, its frames would get its neighbours' names.
    """
    mutual = [set(own) for own in partners]
    for place, own in enumerate(partners):
        for other in own:
            mutual[other].add(place)
    return [
        [other for other in sorted(own) if own & mutual[other]][:_MOST_PARTNERS] for own in mutual
    ]


def find_shared(
    place: PlaceKeypoints, look_alikes: Sequence[int], matcher: Matcher
) -> NDArray[np.bool_]:
    """Which of the place's keypoints lie on something that verifies against other places too."""
    shared = np.zeros(len(place), bool)
    if len(look_alikes) < SHARERS:
        return shared
    for photo, (width, height) in enumerate(place.photo_sizes.tolist()):
        for _ in range(_ROUNDS):
            rows = np.flatnonzero((place.photos == photo) & ~shared)
            poses = place.poses[rows]
            sharers = np.zeros(len(rows), int)
            for match in matcher.match(
                place.descriptors[rows], poses, (width, height), look_alikes
            ):
                if match.evidence >= _LEAST_EVIDENCE:
                    inliers = KDTree(poses[match.inliers, :2])
                    sharers += inliers.query(poses[:, :2])[0] < _REACH + 4 * poses[:, 2]
            if not (sharers >= SHARERS).any():
                break
            shared[rows[sharers >= SHARERS]] = True
    return shared


def lying_among(keypoints: PlaceKeypoints, shared: PlaceKeypoints) -> NDArray[np.bool_]:
    """Which of other keypoints of the same photos lie among the shared ones."""
    near = np.zeros(len(keypoints), bool)
    for photo in np.unique(shared.photos):
        own, known = keypoints.photos == photo, KDTree(shared.poses[shared.photos == photo, :2])
        poses = keypoints.poses[own]
        near[own] = known.query(poses[:, :2])[0] < _REACH + 4 * poses[:, 2]
    return near


def demoted(keypoints: PlaceKeypoints, shared: NDArray[np.bool_], own: int) -> PlaceKeypoints:
    """Moves the shared keypoints last and lowers their rarity. They still help to fit the pose.

    They keep more of their rarity the fewer unshared keypoints (`own`) the place has. One sign of a
    series has hardly any: it is found by what the series shares, and told apart by its edge map.
    """
    share = np.where(shared, max(1 - own / _AMPLE, 0), 1)
    lessened = replace(keypoints, traits=with_less_rarity(keypoints.traits, share))
    return lessened.take(np.argsort(shared, kind="stable"))
