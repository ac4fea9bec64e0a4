"""What one would write with OpenCV instead. Each speed ratio is against these, in the same run."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np

from placeprint.pictures.frames import Pixels

_RATIO = 0.8
_NEIGHBOURS = 8
"""Searched for the nearest keypoint of another place."""
_VERIFIED_PHOTOS = 5
_LEAST_INLIERS = 15
_KD_TREES = {"algorithm": 1, "trees": 4}
_LSH = {"algorithm": 6, "table_number": 6, "key_size": 20, "multi_probe_level": 1}


class Answer(NamedTuple):
    first: str | None
    named: str | None


class Peer:
    """All training descriptors in one FLANN index, a ratio test against the nearest other place,
    MAGSAC homographies on the five photos with most votes, and a name from 15 inliers."""

    def __init__(self, binary: bool, photos: Iterable[tuple[str, Pixels]]) -> None:
        """SIFT with kd-trees or, if `binary`, ORB with LSH, each with OpenCV's defaults."""
        self.name = "OpenCV ORB + LSH" if binary else "OpenCV SIFT + FLANN"
        self._detector = cv2.ORB.create() if binary else cv2.SIFT.create()
        self._ratio = _RATIO if binary else _RATIO**2  # FLANN's L2 distances are squared
        found = [(place, *self._extract(grey)) for place, grey in photos]
        found = [row for row in found if len(row[1])]
        self._places = [place for place, _, _ in found]
        self._index = None
        if sum(len(points) for _, points, _ in found) < _NEIGHBOURS:
            return
        self._photo = np.repeat(np.arange(len(found)), [len(points) for _, points, _ in found])
        self._place = np.unique(self._places, return_inverse=True)[1][self._photo]
        self._points = np.concatenate([points for _, points, _ in found])
        self._descriptors = np.concatenate([descriptors for _, _, descriptors in found])
        cv2.setRNGSeed(0)
        self._index = cv2.flann.Index(self._descriptors, dict(_LSH if binary else _KD_TREES))

    def recognize(self, grey: Pixels) -> Answer:
        points, descriptors = self._extract(grey)
        if self._index is None or not len(points):
            return Answer(None, None)
        rows, distances = self._index.knnSearch(descriptors, _NEIGHBOURS, params={"checks": 32})
        other = (self._place[rows] != self._place[rows[:, :1]]) | (rows < 0)
        other[:, -1] = True
        rival = distances[np.arange(len(rows)), other.argmax(1)]
        good = np.flatnonzero((rows[:, 0] >= 0) & (distances[:, 0] < self._ratio * rival))
        matched = rows[good, 0]
        votes = np.bincount(self._photo[matched], minlength=len(self._places))

        scores = []
        for photo in np.argsort(-votes, kind="stable")[:_VERIFIED_PHOTOS]:
            own, inliers = self._photo[matched] == photo, 0
            if votes[photo] >= 4:
                _, mask = cv2.findHomography(
                    self._points[matched[own]], points[good[own]], cv2.USAC_MAGSAC, 5.0
                )
                inliers = 0 if mask is None else int(mask.sum())
            scores.append((inliers, votes[photo], self._places[photo]))
        inliers, _, place = max(scores)
        return Answer(place, place if inliers >= _LEAST_INLIERS else None)

    def _extract(self, grey: Pixels) -> tuple[Any, Any]:
        keypoints, descriptors = self._detector.detectAndCompute(grey, None)
        return np.asarray(cv2.KeyPoint.convert(keypoints)) if keypoints else np.empty(
            (0, 2)
        ), descriptors
