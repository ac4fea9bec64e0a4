"""Grouping the photos of one place that show the same view, in the frame of one of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import Homography, KdTree, Matcher, References, similarities
from placeprint_trainer.selection.library import PlaceKeypoints, pack_library, rated
from placeprint_trainer.views.keypoints import PhotoFeatures

PARTNERS = 16
"""The most photos that one photo is tried against."""
MAX_GROUPS = 256
"""A photo's number within its place is one byte."""


@dataclass(frozen=True)
class Group:
    """Like photos. The first is the anchor, whose frame the others are mapped into."""

    photos: list[int]
    moves: list[Homography]


def align_photos(
    photos: Sequence[PhotoFeatures[np.int8]],
    codebook: References,
    background: KdTree,
) -> list[Group]:
    """Cover the photos with few groups, the largest first."""
    count = len(photos)
    strength, moves = _match_pairs(photos, codebook, background)
    groups: list[Group] = []
    free = np.ones(count, bool)
    while free.any() and len(groups) < MAX_GROUPS:
        reach = np.minimum(strength, 1e3)[free]
        anchor = int(np.argmax(np.where(free, (reach > 0).sum(0) + 1e-6 * reach.sum(0), -1)))
        members = [int(photo) for photo in np.flatnonzero(free & (strength[:, anchor] > 0))]
        groups.append(
            Group([anchor, *members], [np.eye(3), *(moves[photo, anchor] for photo in members)])
        )
        free[groups[-1].photos] = False
    return groups


def _match_pairs(
    photos: Sequence[PhotoFeatures[np.int8]],
    codebook: References,
    background: KdTree,
) -> tuple[NDArray[np.float32], dict[tuple[int, int], Homography]]:
    """The evidence with which photo i maps into photo j, or 0, and the maps."""
    count = len(photos)
    strength = np.zeros((count, count), np.float32)
    moves: dict[tuple[int, int], Homography] = {}
    if count == 1:
        return strength, moves
    own = [photo.views[0] for photo in photos]
    # Rated, or a row of like windows would join two photos at the wrong window.
    firsts = [
        PlaceKeypoints(
            view.descriptors[:640],
            view.poses[:640],
            np.zeros(len(view.poses[:640]), np.uint8),
            np.array([photo.size]),
        )
        for view, photo in zip(own, photos, strict=True)
    ]
    matcher = Matcher(pack_library([rated(first, background) for first in firsts]), background)
    signatures = np.stack([codebook.signature(view.descriptors, 1) for view in own])
    similarity = np.array([*similarities(signatures, signatures)])
    np.fill_diagonal(similarity, -1)

    for photo, view in enumerate(own):
        anchors = np.argsort(-similarity[photo], kind="stable")[: min(PARTNERS, count - 1)].tolist()
        matches = matcher.match(view.descriptors, view.poses, photos[photo].size, anchors)
        for anchor, match in zip(anchors, matches, strict=True):
            if match.same_view is not None:
                strength[photo, anchor], moves[photo, anchor] = match.evidence, match.same_view
    return strength, moves
