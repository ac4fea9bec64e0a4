"""Signs, logos, watermarks and display cases: what several places share must not decide."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from placeprint_trainer.engine import Matcher
from placeprint_trainer.selection.library import PlaceKeypoints

SHARERS = 2
"""Other places that must show a thing too. With only one, the two are rivals at run time."""
_LEAST_EVIDENCE = 14
"""Like façades gather up to about this by chance."""
_ROUNDS = 3
"""A place is matched by one map at a time, so each round can find one more shared thing."""
_REACH = 10
"""Pixels around a shared inlier, and two sigmas more, within which a keypoint sees the thing."""


def find_shared(
    place: PlaceKeypoints, look_alikes: Sequence[int], matcher: Matcher
) -> NDArray[np.bool_]:
    """Which of the place's keypoints lie on something that verifies against other places too."""
    shared = np.zeros(len(place), bool)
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
                    sharers += inliers.query(poses[:, :2])[0] < _REACH + 2 * poses[:, 2]
            if not (sharers >= SHARERS).any():
                break
            shared[rows[sharers >= SHARERS]] = True
    return shared
