"""The keypoints of a photo and of its synthetic views, from the runtime's own extractor."""

import threading
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.frames import Pixels
from placeprint.plan import working_size
from placeprint.settings import Settings
from placeprint_trainer.packing import Poses
from placeprint_trainer.views import synthetic
from placeprint_trainer.views.synthetic import Homography

EXTRACTOR = 2
"""Names cached keypoints. Raise it with any change to SIFT, the views or the reading of files."""
SOURCE_SIDE = 960
"""Photos are read at this size or more, so that a view from nearer shows real detail."""
VIEW_KEYPOINTS = 600
_VIEWS_PER_PLACE = 24

Value = TypeVar("Value", np.uint8, np.int8)
_local = threading.local()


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
    held_out: View[Value]
    """A careless, cluttered shot that nothing is trained on."""
    views: tuple[View[Value], ...]
    """The photo itself, and then its training views."""


def thread_workspace() -> _core.Workspace:
    workspace: _core.Workspace = getattr(_local, "workspace", None) or _core.Workspace()
    _local.workspace = workspace
    return workspace


def views_per_photo(photos: int) -> int:
    """Real photos are better than synthetic views, so a place with many needs few."""
    return max(1, min(len(synthetic.VIEWPOINTS), _VIEWS_PER_PLACE // photos))


def find_keypoints(
    pixels: Pixels, size: tuple[int, int], count: int, move: Homography
) -> View[np.uint8]:
    workspace = thread_workspace()
    workspace.shrink(pixels, *size)
    workspace.detect()
    workspace.describe(count)
    return View(workspace.keypoints(), workspace.descriptors(), move)


def extract_features(
    pixels: Pixels, count: int, seed: list[int], settings: Settings
) -> PhotoFeatures[np.uint8]:
    """The photo, `count` training views and a held-out one. Fewer views are a prefix of more."""
    size = working_size(pixels.shape[1], pixels.shape[0], settings.side, settings.enlargement)
    found = [find_keypoints(pixels, size, settings.deep_keypoints, np.eye(3))]
    # Each photo starts elsewhere in the list, so that together they cover it.
    start = int(np.random.default_rng(seed).integers(len(synthetic.VIEWPOINTS)))
    for index in range(count):
        rng = np.random.default_rng([*seed, 1, index])
        move = synthetic.training_move(size, start + index, rng)
        picture = synthetic.render_view(pixels, size, move, rng, cluttered=False)
        found.append(find_keypoints(picture, size, VIEW_KEYPOINTS, move))
    rng = np.random.default_rng([*seed, 2])
    move = synthetic.visitor_move(size, rng)
    picture = synthetic.render_view(pixels, size, move, rng, cluttered=True)
    return PhotoFeatures(
        size, find_keypoints(picture, size, settings.deep_keypoints, move), tuple(found)
    )


def in_photo(view: View[Value], size: tuple[int, int]) -> tuple[Poses, NDArray[np.bool_]]:
    """A view's keypoints mapped back to their photo, and which of them lie well inside it."""
    poses = synthetic.map_poses(view.poses, np.linalg.inv(view.move).astype(np.float64))
    if np.array_equal(view.move, np.eye(3)):
        return poses, np.ones(len(poses), bool)
    reach = 2 * poses[:, 2:3]
    return poses, ((poses[:, :2] > reach) & (poses[:, :2] < np.array(size) - reach)).all(1)


def project(
    features: PhotoFeatures[np.uint8], projection: _core.Projection
) -> PhotoFeatures[np.int8]:
    workspace = thread_workspace()
    held_out, *others = (
        View(view.poses, workspace.project(projection, view.descriptors), view.move)
        for view in (features.held_out, *features.views)
    )
    return PhotoFeatures(features.size, held_out, tuple(others))
