"""Photos of one place that show the same view, brought into the frame of one of them.

Geometry only holds within one photo. Without this, three like photos would each keep a third of
the place's keypoints, and a frame could agree with only one of the thirds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import KdTree, Matcher, References, similarities
from placeprint_trainer.selection.library import PlaceKeypoints, pack_library, rated
from placeprint_trainer.views.keypoints import PhotoFeatures
from placeprint_trainer.views.synthetic import Homography

PARTNERS = 16
"""The most photos that one photo is tried against."""
MAX_GROUPS = 256
"""A photo's number within its place is one byte."""
_LEAST_EVIDENCE = 14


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
    library = pack_library(
        [rated(first, np.zeros(len(first), bool), background) for first in firsts]
    )
    matcher = Matcher(library, background)
    signatures = np.stack([codebook.signature(view.descriptors, 1) for view in own])
    similarity = np.array([*similarities(signatures, signatures)])
    np.fill_diagonal(similarity, -1)

    for anchor, view in enumerate(own):
        partners = np.argsort(-similarity[anchor], kind="stable")[
            : min(PARTNERS, count - 1)
        ].tolist()
        size = photos[anchor].size
        matches = matcher.match(view.descriptors, view.poses, size, partners)
        for partner, (evidence, inliers, mapped) in zip(partners, matches, strict=True):
            width, height = photos[partner].size
            corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
            if evidence >= _LEAST_EVIDENCE and _same_view(mapped, size, view.poses[inliers, :2]):
                strength[partner, anchor] = evidence
                moves[partner, anchor] = cv2.getPerspectiveTransform(corners, mapped).astype(
                    np.float64
                )
    return strength, moves


def _same_view(
    outline: NDArray[np.float32], size: tuple[int, int], inliers: NDArray[np.float32]
) -> bool:
    """Whether an outline lies over much of the frame, on inliers wide enough to pin it down."""
    frame = np.array(size)
    reach = 0.45 * max(size)
    return bool(
        ((outline > -reach) & (outline < frame + reach)).all()
        and cv2.contourArea(outline) > 0.4 * frame.prod()
        and np.hypot(*inliers.std(0)) > 0.15 * max(size)
    )
