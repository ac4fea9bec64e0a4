"""Synthetic views of a photo: how it would look from elsewhere, in other light, to another lens."""

import functools
import math

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint.pictures.frames import Pixels
from placeprint_trainer.engine import Poses
from placeprint_trainer.views.textures import texture

Homography = NDArray[np.float64]
"""(3, 3)"""

# Zoom, and degrees to the side and up. Any leading part of this list is a fair spread.
VIEWPOINTS = (
    (0.62, 0, 0),
    (0.9, 38, 0),
    (0.9, -38, 0),
    (0.42, 0, 0),
    (1.3, 0, 0),
    (0.75, 0, 40),
    (0.65, 56, 0),
    (0.65, -56, 0),
    (0.75, 0, -40),
    (0.28, 0, 0),
)
_SHEET = 1536
"""The side of the sheets that clutter and noise are cut from."""


def camera_move(
    size: tuple[int, int],
    zoom: float,
    yaw: float,
    pitch: float,
    roll: float,
    shift: tuple[float, float],
) -> Homography:
    """From a flat picture to its image, of the same size, after the move. Angles are in degrees."""
    focal = 1.2 * max(size)
    rotation, _ = cv2.Rodrigues(np.radians([pitch, yaw, roll]))
    plane = np.column_stack([rotation[:, 0], rotation[:, 1], [0, 0, focal]])
    centre = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, 1]])
    lens = np.array([[zoom * focal, 0, size[0] * (0.5 + shift[0])],
                     [0, zoom * focal, size[1] * (0.5 + shift[1])],
                     [0, 0, 1]])  # fmt: skip
    move: Homography = lens @ plane @ centre / focal
    return move


def training_move(size: tuple[int, int], index: int, rng: np.random.Generator) -> Homography:
    zoom, yaw, pitch = VIEWPOINTS[index % len(VIEWPOINTS)]
    jitter = rng.uniform(-1, 1, 4)
    angles = yaw + 8 * jitter[1], pitch + 8 * jitter[2], 6 * jitter[3]
    return camera_move(size, zoom * 1.1 ** jitter[0], *angles, (0, 0))


def visitor_move(size: tuple[int, int], rng: np.random.Generator) -> Homography:
    """A careless shot: off-centre, near or far, and often well to one side."""
    zoom = math.exp(rng.uniform(math.log(0.5), math.log(1.7)))
    yaw, pitch, roll, x, y = rng.uniform(-1, 1, 5) * (50, 25, 12, 0.3, 0.25)
    return camera_move(size, zoom, yaw, pitch, roll, (x, y))


@functools.cache
def _clutter() -> Pixels:
    return texture(np.random.default_rng(0), _SHEET, _SHEET, shapes=2200)


@functools.cache
def _noise() -> Pixels:
    return np.random.default_rng(0).integers(0, 17, (_SHEET, _SHEET), np.uint8)


def render_view(
    source: Pixels,
    size: tuple[int, int],
    move: Homography,
    rng: np.random.Generator,
    cluttered: bool,
) -> Pixels:
    """`source`, taken to be of `size`, after `move` and a change of light, focus and noise."""
    # Shrink first, by as much as the move does, because warping alone would alias.
    zoom = float(map_poses(np.array([[size[0] / 2, size[1] / 2, 1, 0]], np.float32), move)[0, 2])
    ratio = min(1.0, 1.2 * zoom * size[0] / source.shape[1])
    small = cv2.resize(
        source,
        (max(1, round(source.shape[1] * ratio)), max(1, round(source.shape[0] * ratio))),
        interpolation=cv2.INTER_AREA,
    )
    x, y = size[0] / small.shape[1], size[1] / small.shape[0]
    to_size = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
    if cluttered:
        left, top = rng.integers(0, _SHEET - max(size), 2)
        canvas = _clutter()[top : top + size[1], left : left + size[0]].copy()
    else:
        canvas = np.full(size[::-1], cv2.mean(small)[0], np.uint8)
    cv2.warpPerspective(small, move @ to_size, size, canvas, borderMode=cv2.BORDER_TRANSPARENT)

    tones = 255 * np.linspace(0, 1, 256) ** (1.8 ** rng.uniform(-1, 1))
    view = cv2.GaussianBlur(
        cv2.LUT(canvas, np.rint(tones).astype(np.uint8)), (0, 0), rng.uniform(0.3, 1.4)
    )
    strength, (left, top) = (
        rng.uniform(0, 0.04) * math.sqrt(cv2.mean(view)[0]),
        rng.integers(0, _SHEET - max(size), 2),
    )
    return np.asarray(
        cv2.addWeighted(
            view, 1, _noise()[top : top + size[1], left : left + size[0]], strength, -8 * strength
        )
    )


def map_poses(poses: Poses, move: Homography) -> Poses:
    """Carry keypoints through a homography. Those that go behind the camera get an x of NaN."""
    points = poses[:, :2] @ move[:, :2].T + move[:, 2]
    depth = np.where(points[:, 2] * np.linalg.det(move) > 0, points[:, 2], np.nan)
    mapped = points[:, :2] / depth[:, None]
    (a, b), (c, d) = (move[:2, :2, None] - mapped.T[:, None] * move[2, :2, None]) / depth
    # An angle is a gradient's direction, which moves by the inverse transpose of the Jacobian.
    cos, sin = np.cos(poses[:, 3]), np.sin(poses[:, 3])
    angles = np.arctan2(a * sin - b * cos, d * cos - c * sin) % (2 * np.pi)
    scales = poses[:, 2] * np.sqrt(np.abs(a * d - b * c))
    return np.column_stack([mapped, scales, angles]).astype(np.float32)
