"""Homographies between a place's photos, through other photos where there is no direct one."""

import functools
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import Homography, nearest, pack_tree
from placeprint_trainer.photos.sources import Points
from placeprint_trainer.selection.like_photos import Group
from placeprint_trainer.views.keypoints import PhotoFeatures

_LEAST_INLIERS = 24
"""At distinct positions. Like façades give fewer."""
_TOLERANCE = 3.0
_NEAR_INLIERS = 40
"""Places have depth, so a spot slips off a homography as so many matches around it do."""
_MOST_BRIDGES = 24


class Links:
    def __init__(self, photos: Sequence[PhotoFeatures[np.int8]], groups: Sequence[Group]) -> None:
        self._photos = photos
        self._groups = groups
        self._matches = functools.cache(self._match)
        self._paths = functools.cache(self._find_paths)

    def homographies(self, start: int) -> dict[int, Homography]:
        """From one photo to each group's anchor that it can be linked to, by the group's number."""
        return {
            group: functools.reduce(lambda so_far, step: step[0] @ so_far, steps, np.eye(3))
            for group, steps in self._paths(start).items()
        }

    def carry(self, start: int, point: Points) -> dict[int, Points]:
        """Likewise one point, (2,), unless it falls behind a photo's camera."""
        found = {}
        for group, steps in self._paths(start).items():
            at = point
            for move, sources, targets in steps:
                near = np.argsort(np.hypot(*(sources - at).T), kind="stable")[:_NEAR_INLIERS]
                slips = targets[near] - _moved(sources[near], move)
                at = _moved(at[None], move)[0] + (np.nanmedian(slips, 0) if len(near) else 0)
            if np.isfinite(at).all():
                found[group] = at
        return found

    def _find_paths(self, start: int) -> dict[int, list[tuple[Homography, Points, Points]]]:
        """Breadth first, since each step adds an error."""
        anchors = [group.photos[0] for group in self._groups]
        members = [photo for group in self._groups for photo in group.photos[1:]]
        paths: dict[int, list[tuple[Homography, Points, Points]]] = {start: []}
        queue = [start]
        for source in queue:
            if len(queue) > _MOST_BRIDGES + len(anchors) or all(a in paths for a in anchors):
                break
            for target in anchors + members[:_MOST_BRIDGES]:
                if target not in paths and (step := self._matches(source, target)):
                    paths[target] = [*paths[source], step]
                    queue.append(target)
        for group in self._groups:
            for photo, move in zip(group.photos, group.moves, strict=True):
                if photo in paths:
                    step = move, np.empty((0, 2)), np.empty((0, 2))
                    paths.setdefault(group.photos[0], [*paths[photo], step])
        return {number: paths[anchor] for number, anchor in enumerate(anchors) if anchor in paths}

    def _match(self, source: int, target: int) -> tuple[Homography, Points, Points] | None:
        """A homography, and the matches that lie near it."""
        (own, sources), (other, targets) = (_keypoints(self._photos[n]) for n in (source, target))
        if min(len(own), len(other)) < _LEAST_INLIERS:
            return None
        forth, back = nearest(own, [pack_tree(other)], 24), nearest(other, [pack_tree(own)], 24)
        rows = forth[0][:, 0]
        mutual = np.hypot(*(sources[back[0][rows, 0]] - sources).T) < _TOLERANCE
        best = np.flatnonzero(mutual)[np.argsort(forth[1][mutual, 0], kind="stable")[:600]]
        sources, targets = sources[best], targets[rows[best]]
        if len(best) < _LEAST_INLIERS:
            return None
        move, fits = cv2.findHomography(sources, targets, cv2.USAC_MAGSAC, _TOLERANCE)
        if move is None:
            return None
        inliers = sources[fits.ravel() > 0]
        if min(_spread_over(inliers), _spread_over(targets[fits.ravel() > 0])) < _LEAST_INLIERS:
            return None
        move = move / (move[2] @ (*inliers.mean(0), 1))
        near = np.hypot(*(_moved(sources, move) - targets).T) < 5 * _TOLERANCE
        return (move, sources[near], targets[near]) if np.linalg.det(move) > 0 else None


def _keypoints(photo: PhotoFeatures[np.int8]) -> tuple[NDArray[np.int8], Points]:
    """Of the photo and its first views, which bridge a slant; and those that bridge a turn."""
    views = (*photo.views[:6], photo.turning[0])
    return (
        np.concatenate([view.descriptors for view in views]),
        np.concatenate([view.poses[:, :2] for view in views]).astype(np.float64),
    )


def _spread_over(points: Points) -> int:
    return len(np.unique(points // 12, axis=0))


def _moved(points: Points, move: Homography) -> Points:
    mapped = np.column_stack([points, np.ones(len(points))]) @ move.T
    moved: Points = mapped[:, :2] / np.where(mapped[:, 2:] > 0.05, mapped[:, 2:], np.nan)
    return moved
