"""The keypoints of a photo and of its synthetic views, from the runtime's own extractor."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint.pictures.frames import Pixels
from placeprint_trainer import engine
from placeprint_trainer.engine import Poses, Projector, working_size
from placeprint_trainer.photos.sources import NO_SOURCE, Source
from placeprint_trainer.settings import Settings
from placeprint_trainer.views import synthetic
from placeprint_trainer.views.synthetic import Homography

RECIPE = 5
"""Names cached keypoints. Raise it with any change to SIFT, the views or the reading of files."""
SOURCE_SIDE = 1280
"""Photos are read at this size or more, so that a view from nearer shows real detail."""
PHOTO_KEYPOINTS, VIEW_KEYPOINTS = 1200, 600
_TURNING_KEYPOINTS = 250
_DETAIL_ZOOM, _DETAIL_KEYPOINTS = 2, 1400
_FINEST_SIGMA = 1.8
"""Of the working picture's own keypoints, in its pixels."""
_VIEWS_PER_PLACE = 24

Value = TypeVar("Value", np.uint8, np.int8)


@dataclass(frozen=True)
class View(Generic[Value]):
    """Keypoints as the device would find them in one picture, best first."""

    poses: Poses
    descriptors: NDArray[Value]
    """(n, 128) uint8, or (n, 48) int8 once projected."""
    move: Homography
    """From the photo to this view."""


@dataclass(frozen=True)
class PhotoFeatures(Generic[Value]):
    size: tuple[int, int]
    """Of the working picture, which every view shares."""
    views: tuple[View[Value], ...]
    """The photo itself, and then its training views."""
    turning: tuple[View[Value], ...]
    """Fewer keypoints of the same views, at their own angles. They find a frame that is turned."""
    details: View[Value]
    """Keypoints that are too fine for the working picture, if the photo is large enough to show
    them. They find a frame from close up."""
    print_map: NDArray[np.bool_]
    edge_map: NDArray[np.uint16]
    jpeg: NDArray[np.uint8]
    """The picture, no larger than its working size, for calibration to show the engine."""
    source: Source = NO_SOURCE
    """Where it lies in its file, if it has one."""
    path: Path | None = None

    def picture(self) -> Pixels:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_GRAYSCALE))


def views_per_photo(photos: int) -> int:
    """Real photos are better than synthetic views, so a place with many needs few."""
    return max(1, min(len(synthetic.VIEWPOINTS), _VIEWS_PER_PLACE // photos))


def find_keypoints(
    pixels: Pixels, size: tuple[int, int], count: int, move: Homography
) -> tuple[View[np.uint8], View[np.uint8]]:
    """Upright, and at their own angles."""
    upright = View(*engine.find_keypoints(pixels, size, count), move)
    return upright, View(*engine.at_own_angles(_TURNING_KEYPOINTS), move)


def extract_features(
    pixels: Pixels, count: int, seed: list[int], settings: Settings
) -> PhotoFeatures[np.uint8]:
    """The photo and `count` training views. Fewer views are a prefix of more."""
    size = working_size(pixels.shape[1], pixels.shape[0], settings.side, settings.enlargement)
    found = [find_keypoints(pixels, size, PHOTO_KEYPOINTS, np.eye(3))]
    edge_map = engine.edge_map()
    # Each photo starts elsewhere in the list, so that together they cover it.
    start = int(np.random.default_rng(seed).integers(len(synthetic.VIEWPOINTS)))
    for index in range(count):
        rng = np.random.default_rng([*seed, 1, index])
        move = synthetic.training_move(size, start + index, rng)
        picture = synthetic.render_view(pixels, size, move, rng, cluttered=False)
        found.append(find_keypoints(picture, size, VIEW_KEYPOINTS, move))
    small = (
        cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        if size[0] < pixels.shape[1]
        else pixels
    )
    jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 80))[1]
    upright, turning = zip(*found, strict=True)
    details, print_map = _find_details(pixels, size), engine.find_print(pixels, size)
    return PhotoFeatures(size, upright, turning, details, print_map, edge_map, jpeg)


def no_keypoints() -> View[np.uint8]:
    return View(np.empty((0, 4), np.float32), np.empty((0, 128), np.uint8), np.eye(3))


def _find_details(pixels: Pixels, size: tuple[int, int]) -> View[np.uint8]:
    larger = _DETAIL_ZOOM * size[0], _DETAIL_ZOOM * size[1]
    if pixels.shape[1] < larger[0] - 2:
        return no_keypoints()
    poses, descriptors = engine.find_keypoints(pixels, larger, 3 * _DETAIL_KEYPOINTS)
    poses[:, :2] = (poses[:, :2] + 0.5) / _DETAIL_ZOOM - 0.5
    poses[:, 2] /= _DETAIL_ZOOM
    fine = np.flatnonzero(poses[:, 2] < _FINEST_SIGMA)[:_DETAIL_KEYPOINTS]
    return View(poses[fine], descriptors[fine], np.eye(3))


def in_photo(view: View[Value], size: tuple[int, int]) -> tuple[Poses, NDArray[np.bool_]]:
    """A view's keypoints mapped back to their photo, and which of them lie well inside it."""
    if np.array_equal(view.move, np.eye(3)):
        return view.poses, np.ones(len(view.poses), bool)
    poses = synthetic.map_poses(view.poses, np.linalg.inv(view.move).astype(np.float64))
    reach = 2 * poses[:, 2:3]
    return poses, ((poses[:, :2] > reach) & (poses[:, :2] < np.array(size) - reach)).all(1)


def project(features: PhotoFeatures[np.uint8], projector: Projector) -> PhotoFeatures[np.int8]:
    upright, turning, (details,) = (
        tuple(View(view.poses, projector(view.descriptors), view.move) for view in views)
        for views in (features.views, features.turning, (features.details,))
    )
    return PhotoFeatures(
        features.size,
        upright,
        turning,
        details,
        features.print_map,
        features.edge_map,
        features.jpeg,
        features.source,
        features.path,
    )
