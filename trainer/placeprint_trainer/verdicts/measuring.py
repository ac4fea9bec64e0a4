"""Matching a place's photos with views of themselves, with each other and with other places'.

A model's vocabulary and its share of keypoints change with every place that comes or goes. So this
matches plain SIFT descriptors, and each figure depends on the photos of one place, or of two.
"""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint_trainer import engine
from placeprint_trainer.engine import Poses
from placeprint_trainer.parallel import Workers, single_threaded_libraries
from placeprint_trainer.run.folder import CACHE_FOLDER
from placeprint_trainer.settings import Settings
from placeprint_trainer.verdicts.weaknesses import Measures
from placeprint_trainer.views.cache import KeypointCache, PhotoFile
from placeprint_trainer.views.keypoints import PhotoFeatures

_VIEWS, _TRIED_PHOTOS, _SIBLINGS = 6, 6, 60
"""For each place, the most synthetic views, query photos, and photos to match those against."""
_SHARED_PHOTOS, _SHARED_KEYPOINTS = 4, 128
"""Few, since every place is compared with every other."""
_PHOTO_KEYPOINTS, _VIEW_KEYPOINTS = 1200, 600
_RATIO = 0.85
_CHANCE = 10
"""Fewer matches prove nothing: any four fit a homography, and unrelated photos reach six."""
_LEAST_SHARED = 16
"""Unrelated synthetic façades that have the same kind of window reach 14."""
_EXACT_PIXELS, _LOOSE_PIXELS = 4, 8
"""How far a match may lie from a known homography, and from one that is fitted to a real scene."""

Item = TypeVar("Item")


class _Keypoints(NamedTuple):
    poses: Poses
    descriptors: NDArray[np.uint8]


def trained_files(run: Path, seed: int, files: Sequence[PhotoFile]) -> list[PhotoFile]:
    """Without those that the training left out, of which it has kept no keypoints."""
    cache, kept = _cache(run, seed), []
    for file in files:
        with contextlib.suppress(FileNotFoundError):
            cache.read(file, 0)
            kept.append(file)
    return kept


def measure_places(
    run: Path,
    seed: int,
    places: Mapping[str, Sequence[PhotoFile]],
    unchanged: Mapping[str, Measures],
    workers: Workers,
) -> dict[str, Measures]:
    """`places` have their trained files. What is known of the `unchanged` ones is taken over."""
    cache, names = _cache(run, seed), sorted(places)

    def measure(name: str) -> tuple[Measures, list[_Keypoints]]:
        files = {file.digest: file for file in places[name]}  # so that renaming changes nothing
        photos = [p for key in _spread(sorted(files), _SIBLINGS) for p in cache.read(files[key], 0)]
        photos = _spread(photos, _SIBLINGS)
        own = unchanged.get(name) or Measures(_detail(photos), *_overlap(photos))
        return own, [_best(photo, _SHARED_KEYPOINTS) for photo in _spread(photos, _SHARED_PHOTOS)]

    def shared_with_later(first: str) -> dict[str, int]:
        counts = {
            second: unchanged[first].shared.get(second, 0)
            if first in unchanged and second in unchanged
            else max(_agreeing(a, b) for a in measured[first][1] for b in measured[second][1])
            for second in names[names.index(first) + 1 :]
        }
        return {second: count for second, count in counts.items() if count >= _LEAST_SHARED}

    with single_threaded_libraries():
        measured = dict(zip(names, workers.map("Judging photos", measure, names), strict=True))
        later = workers.map("Comparing places", shared_with_later, names)
    measures = {name: replace(measured[name][0], shared={}) for name in names}
    for first, counts in zip(names, later, strict=True):
        for second, count in counts.items():
            measures[first].shared[second] = measures[second].shared[first] = count
    return measures


def _cache(run: Path, seed: int) -> KeypointCache:
    return KeypointCache(run / CACHE_FOLDER, seed, Settings())


def _spread(items: Sequence[Item], most: int) -> list[Item]:
    count = min(len(items), most)
    return [items[number * len(items) // count] for number in range(count)]


def _best(photo: PhotoFeatures[np.uint8], count: int) -> _Keypoints:
    view = photo.views[0]
    return _Keypoints(view.poses[:count].copy(), view.descriptors[:count].copy())


def _detail(photos: Sequence[PhotoFeatures[np.uint8]]) -> float:
    counts, tried = [], _spread(photos, _VIEWS)
    for number in range(_VIEWS):
        photo = tried[number % len(tried)]
        picture, move = engine.careless_view(photo.picture(), photo.size, number)
        view = _Keypoints(*engine.find_keypoints(picture, photo.size, _VIEW_KEYPOINTS))
        found, stored = _matches(view, _best(photo, _PHOTO_KEYPOINTS))
        errors = np.linalg.norm(engine.map_poses(stored, move)[:, :2] - found[:, :2], axis=1)
        counts.append(np.count_nonzero(errors < _EXACT_PIXELS))
    return float(np.mean(counts))


def _overlap(photos: Sequence[PhotoFeatures[np.uint8]]) -> tuple[int | None, str]:
    if len(photos) == 1:
        return None, ""
    own = [_best(photo, _VIEW_KEYPOINTS) for photo in photos]
    count, loner = min(
        (max(_agreeing(own[tried], other) for other in own if other is not own[tried]), tried)
        for tried in _spread(range(len(own)), _TRIED_PHOTOS)
    )
    path = photos[loner].path
    return count, path.name if path else ""


def _agreeing(first: _Keypoints, second: _Keypoints) -> int:
    """The matches that one homography explains."""
    here, there = _matches(first, second)
    if len(here) < _CHANCE:
        return 0
    move, inliers = cv2.findHomography(
        here[:, :2], there[:, :2], cv2.USAC_DEFAULT, _LOOSE_PIXELS, maxIters=500
    )
    return 0 if move is None else int(inliers.sum())


def _matches(first: _Keypoints, second: _Keypoints) -> tuple[Poses, Poses]:
    """Mutual nearest neighbours that pass Lowe's ratio test. The sums are exact in float32."""
    if min(len(first.poses), len(second.poses)) < 2:
        return first.poses[:0], second.poses[:0]
    a, b = first.descriptors.astype(np.float32), second.descriptors.astype(np.float32)
    squared = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T
    rows, nearest = np.arange(len(a)), squared.argmin(1)
    least, mutual = squared[rows, nearest], squared.argmin(0)[nearest] == rows
    squared[rows, nearest] = np.inf
    kept = mutual & (least < _RATIO**2 * squared.min(1))
    return first.poses[kept], second.poses[nearest[kept]]
