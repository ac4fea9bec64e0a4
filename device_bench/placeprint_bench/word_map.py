"""What one would write with OpenCV instead of a map: a plain bag of words on ORB."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import MiniBatchKMeans

from placeprint.pictures.frames import Pixels

_BRANCHES = 64
"""At each of the vocabulary's two levels."""
_VERIFIED, _RATIO, _LEAST_INLIERS = 5, 0.8, 15
_ORB = cv2.ORB.create()

Descriptors = NDArray[np.uint8]


class Vocabulary:
    def __init__(self, pictures: Sequence[Pixels]) -> None:
        found = [rows for picture in pictures if len(rows := _extract(picture)[1])]
        pool = np.concatenate(found)
        self._branches = _centres(pool)
        branch = _nearest(pool, self._branches)
        self._leaves = [
            _centres(np.vstack([pool[branch == n], pool[:_BRANCHES]])) for n in range(_BRANCHES)
        ]
        held = sum(np.bincount(self._words(rows), minlength=_BRANCHES**2) > 0 for rows in found)
        self._rarity = np.log((len(found) + 1) / (held + 1))

    def weights(self, descriptors: Descriptors) -> dict[int, float]:
        """By tf-idf, at unit length."""
        words, counts = np.unique(self._words(descriptors), return_counts=True)
        weights = counts * self._rarity[words]
        return dict(zip(words.tolist(), weights / (np.linalg.norm(weights) or 1), strict=True))

    def _words(self, descriptors: Descriptors) -> NDArray[np.intp]:
        branch = _nearest(descriptors, self._branches)
        words = branch * _BRANCHES
        for n in np.unique(branch):
            words[branch == n] += _nearest(descriptors[branch == n], self._leaves[n])
        return words


class WordMap:
    """An inverted file picks five keyframes, and 15 inliers of a homography make a loop."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._keyframes: list[tuple[Any, Descriptors]] = []
        self._postings: dict[int, bytearray] = defaultdict(bytearray)
        """For each word, pairs of a keyframe and its weight, as floats."""

    @property
    def size(self) -> int:
        """The bytes that a file of it would take."""
        own = sum(points.nbytes + rows.nbytes for points, rows in self._keyframes)
        return int(own) + sum(map(len, self._postings.values()))

    def add(self, grey: Pixels) -> None:
        points, descriptors = _extract(grey)
        for word, weight in self._vocabulary.weights(descriptors).items():
            self._postings[word] += np.array([len(self._keyframes), weight], np.float32).tobytes()
        self._keyframes.append((points, descriptors))

    def query(self, grey: Pixels, before: int | None = None) -> int | None:
        points, descriptors = _extract(grey)
        scores = np.zeros(len(self._keyframes))
        for word, weight in self._vocabulary.weights(descriptors).items():
            numbers, weights = np.frombuffer(self._postings[word], np.float32).reshape(-1, 2).T
            scores[numbers.astype(np.intp)] += weight * weights
        best, most = None, _LEAST_INLIERS - 1
        for number in np.argsort(-scores[:before])[:_VERIFIED].tolist():
            their_points, theirs = self._keyframes[number]
            if min(len(descriptors), len(theirs)) < _LEAST_INLIERS:
                continue
            pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(descriptors, theirs, 2)
            good = [(a.queryIdx, a.trainIdx) for a, b in pairs if a.distance < _RATIO * b.distance]
            if len(good) > most:
                ours, others = np.transpose(good)
                mask = cv2.findHomography(their_points[others], points[ours], cv2.USAC_MAGSAC, 5.0)[
                    1
                ]
                if mask is not None and mask.sum() > most:
                    best, most = number, int(mask.sum())
        return best


def _extract(grey: Pixels) -> tuple[Any, Descriptors]:
    keypoints, descriptors = _ORB.detectAndCompute(grey, None)
    if not keypoints:
        return np.empty((0, 2), np.float32), np.empty((0, 32), np.uint8)
    return np.asarray(cv2.KeyPoint.convert(keypoints)), np.asarray(descriptors, np.uint8)


def _centres(descriptors: Descriptors) -> Descriptors:
    bits = np.unpackbits(descriptors, axis=1).astype(np.float32)
    found = MiniBatchKMeans(_BRANCHES, init="random", n_init=1, random_state=0).fit(bits)
    return np.packbits(found.cluster_centers_ > 0.5, axis=1)


def _nearest(descriptors: Descriptors, centres: Descriptors) -> NDArray[np.intp]:
    matches = (
        cv2.BFMatcher(cv2.NORM_HAMMING).match(descriptors, centres) if len(descriptors) else ()
    )
    return np.array([match.trainIdx for match in matches], np.intp)
