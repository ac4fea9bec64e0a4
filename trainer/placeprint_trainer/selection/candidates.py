"""A place's candidate keypoints: one for each point of the scene, with its importance.

Gao and Lim link every descriptor to its nearest neighbours, which rewards repeated patterns. Here a
link joins two detections of one point in different views. So importance goes to what is detected
again from other viewpoints, and those detections are merged into one keypoint.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import POSITION_RANGE, PRINTED, View, map_poses, merge_photos
from placeprint_trainer.selection.library import PlaceKeypoints
from placeprint_trainer.selection.like_photos import Group
from placeprint_trainer.views.keypoints import PhotoFeatures


def find_candidates(
    photos: Sequence[PhotoFeatures[np.int8]], groups: Sequence[Group], limit: int
) -> tuple[PlaceKeypoints, NDArray[np.float64]]:
    """The `limit` most important keypoints of a place, in order, and their importance."""
    merged_views, parts = [], []
    for number, group in enumerate(groups):
        views = [photos[index].views for index in group.photos]
        merged, own = merge_photos([*zip(views, group.moves, strict=True)])
        merged_views.append((number, merged))
        # A view photographed ten times matters more than one photographed once, but not ten times.
        parts.append(own / len(group.photos) ** 0.6)
    importance = np.concatenate(parts)
    order = np.argsort(-importance, kind="stable")[:limit]
    return keypoints_of(merged_views, photos, groups).take(order), importance[order]


def sample_sightings(
    photos: Sequence[PhotoFeatures[np.int8]],
    groups: Sequence[Group],
    limit: int,
    rng: np.random.Generator,
) -> PlaceKeypoints:
    """`limit` random keypoints, from the same detections that `find_candidates` merges."""
    seen = [
        (number, view._replace(poses=map_poses(view.poses, move)))
        for number, group in enumerate(groups)
        for index, move in zip(group.photos, group.moves, strict=True)
        for view in photos[index].views
    ]
    keypoints = keypoints_of(seen, photos, groups)
    points, (least, most) = keypoints.poses[:, :2], POSITION_RANGE
    storable = np.flatnonzero(((points > least) & (points < most)).all(1))
    return keypoints.take(rng.permutation(storable)[:limit])


def keypoints_of(
    views: Sequence[tuple[int, View[np.int8]]],
    photos: Sequence[PhotoFeatures[np.int8]],
    groups: Sequence[Group],
) -> PlaceKeypoints:
    """Each view comes with the number of the group in whose frame it lies. None is rated yet."""
    return PlaceKeypoints(
        np.concatenate([view.descriptors for _, view in views]),
        np.concatenate([view.poses for _, view in views]),
        np.concatenate([np.full(len(view.poses), group, np.uint8) for group, view in views]),
        np.array([photos[group.photos[0]].size for group in groups], np.int32),
        np.concatenate([view.printed for _, view in views]) * np.uint8(PRINTED),
    )
