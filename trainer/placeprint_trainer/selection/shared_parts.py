"""Signs, logos, watermarks and display cases: what several places share must not decide."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from placeprint import _core
from placeprint.decision import Verdict
from placeprint.settings import Settings
from placeprint_trainer.library import PlaceKeypoints
from placeprint_trainer.views.keypoints import thread_workspace

SHARERS = 2
"""Other places that must show a thing too. With only one, the two are rivals at run time."""
_ROUNDS = 3
"""A place is matched by one map at a time, so each round can find one more shared thing."""
_REACH = 10
"""Pixels around a shared inlier, and two sigmas more, within which a keypoint sees the thing."""


def find_shared(
    place: PlaceKeypoints,
    look_alikes: Sequence[int],
    library: _core.Library,
    background: _core.Tree,
    settings: Settings,
) -> NDArray[np.bool_]:
    """Which of the place's keypoints lie on something that verifies against other places too."""
    shared = np.zeros(len(place), bool)
    workspace = thread_workspace()
    for photo, (width, height) in enumerate(place.photo_sizes.tolist()):
        for _ in range(_ROUNDS):
            rows = np.flatnonzero((place.photos == photo) & ~shared)
            poses = place.poses[rows]
            workspace.clear()
            workspace.load(place.descriptors[rows], poses, width, height)
            sharers = np.zeros(len(rows), int)
            for row in workspace.verify(library, background, list(look_alikes), settings.margin):
                if (verdict := Verdict(*row)).evidence >= settings.threshold:
                    inliers = KDTree(poses[np.frombuffer(verdict.inliers, np.int32), :2])
                    sharers += inliers.query(poses[:, :2])[0] < _REACH + 2 * poses[:, 2]
            if not (sharers >= SHARERS).any():
                break
            shared[rows[sharers >= SHARERS]] = True
    return shared
