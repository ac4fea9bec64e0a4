"""A place's candidate keypoints: one for each spot, with its importance within the place.

Gao and Lim link every descriptor to its nearest neighbours, which rewards near-duplicates. Here a
link joins two views of one spot, so importance goes to what is found again from elsewhere, and
the views of a spot then merge into one keypoint.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from placeprint_trainer.engine import (
    POSITION_RANGE,
    Poses,
    Projected,
    nearest,
    pack_tree,
    to_length,
)
from placeprint_trainer.selection.library import PlaceKeypoints
from placeprint_trainer.selection.like_photos import Group
from placeprint_trainer.selection.pagerank import pagerank
from placeprint_trainer.views.keypoints import PhotoFeatures, in_photo
from placeprint_trainer.views.synthetic import map_poses

LINKED_VIEWS = 24
"""The most views of a group in which each keypoint's twin is sought."""
_TWIN_DISTANCE = 450
_PARALLAX = 12
"""Pixels by which one spot may land apart from two photos, since places are not flat."""


@dataclass(frozen=True)
class Sightings:
    """Every keypoint of every view of one group, in the anchor's frame."""

    descriptors: Projected
    poses: Poses
    views: NDArray[np.intp]
    photos: NDArray[np.intp]


def gather_sightings(photos: Sequence[PhotoFeatures[np.int8]], group: Group) -> Sightings:
    parts: list[tuple[NDArray[Any], ...]] = []
    for index, move in zip(group.photos, group.moves, strict=True):
        for view in photos[index].views:
            poses, inside = in_photo(view, photos[index].size)
            poses = map_poses(poses, move)
            inside &= ((poses[:, :2] > POSITION_RANGE[0]) & (poses[:, :2] < POSITION_RANGE[1])).all(
                1
            )
            ones = np.ones(inside.sum(), np.intp)
            parts.append((view.descriptors[inside], poses[inside], ones * len(parts), ones * index))
    return Sightings(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def link_twins(seen: Sightings) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Link each keypoint to its nearest in every other view, where that is the same spot."""
    views = np.unique(seen.views)
    if len(views) < 2:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    views = views[np.unique(np.linspace(0, len(views) - 1, LINKED_VIEWS).round().astype(int))]
    members = [np.flatnonzero(seen.views == view) for view in views]
    rows, distances = nearest(
        seen.descriptors, [pack_tree(seen.descriptors[m]) for m in members], 16
    )
    sources, columns = np.nonzero((distances < _TWIN_DISTANCE) & (seen.views[:, None] != views))
    targets = rows[sources, columns] + np.array([m[0] for m in members])[columns]

    a, b = seen.poses[sources], seen.poses[targets]
    parallax = np.where(seen.photos[sources] == seen.photos[targets], 0, _PARALLAX)
    same = (
        (np.hypot(*(a[:, :2] - b[:, :2]).T) < 2 + a[:, 2] + parallax)
        & (np.abs(np.log(a[:, 2] / b[:, 2])) < 0.45)
        & (np.cos(a[:, 3] - b[:, 3]) > 0.85)
    )
    return sources[same], targets[same]


def find_leaders(
    importance: NDArray[np.float64], sources: NDArray[np.intp], targets: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each keypoint, the one reached by always following the most important twin."""
    order = np.argsort(-importance, kind="stable")
    rank = np.argsort(order)
    best = rank.copy()
    np.minimum.at(best, sources, rank[targets])
    np.minimum.at(best, targets, rank[sources])
    leaders = order[best]
    while (leaders != leaders[leaders]).any():
        leaders = leaders[leaders]
    return leaders


def merge_twins(seen: Sightings) -> tuple[Projected, Poses, NDArray[np.float64]]:
    """One keypoint for each spot, with its twins' mean descriptor and summed importance."""
    count = len(seen.descriptors)
    sources, targets = link_twins(seen)
    importance = count * pagerank(count, sources, targets)
    leaders, spots = np.unique(find_leaders(importance, sources, targets), return_inverse=True)
    members = sparse.csr_array(
        (np.ones(count, np.float32), (spots, np.arange(count))), shape=(len(leaders), count)
    )
    poses = seen.poses[leaders]
    poses[:, :2] = members @ seen.poses[:, :2] / members.sum(1)[:, None]
    return to_length(members @ seen.descriptors.astype(np.float32)), poses, members @ importance


def find_candidates(
    photos: Sequence[PhotoFeatures[np.int8]], groups: Sequence[Group], limit: int
) -> tuple[PlaceKeypoints, NDArray[np.float64]]:
    """The `limit` most important spots of a place, in order, and their importance."""
    merged = [merge_twins(gather_sightings(photos, group)) for group in groups]
    # A view photographed ten times matters more than one photographed once, but not ten times.
    importance = np.concatenate(
        [spots[2] / len(group.photos) ** 0.6 for spots, group in zip(merged, groups, strict=True)]
    )
    order = np.argsort(-importance, kind="stable")[:limit]
    return _join([spots[:2] for spots in merged], photos, groups).take(order), importance[order]


def sample_sightings(
    photos: Sequence[PhotoFeatures[np.int8]],
    groups: Sequence[Group],
    limit: int,
    rng: np.random.Generator,
) -> PlaceKeypoints:
    """`limit` keypoints at random, from the very ones that `find_candidates` starts with."""
    seen = (gather_sightings(photos, group) for group in groups)
    keypoints = _join([(group.descriptors, group.poses) for group in seen], photos, groups)
    return keypoints.take(rng.permutation(len(keypoints))[:limit])


def _join(
    parts: Sequence[tuple[Projected, Poses]],
    photos: Sequence[PhotoFeatures[np.int8]],
    groups: Sequence[Group],
) -> PlaceKeypoints:
    descriptors, poses = (np.concatenate(column) for column in zip(*parts, strict=True))
    anchors = np.repeat(np.arange(len(groups)), [len(part[0]) for part in parts]).astype(np.uint8)
    return PlaceKeypoints(
        descriptors,
        poses,
        anchors,
        np.array([photos[group.photos[0]].size for group in groups], np.int32),
    )
