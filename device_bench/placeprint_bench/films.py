"""Drawn films and views of a picture, whose true corners or pose are known."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from placeprint.pictures.frames import Pixels

Corners = NDArray[np.float64]
"""(4, 2): clockwise from the top left, with (0, 0) at the centre of the first pixel."""

_EXPOSURE = 0.4
"""Of the time from one frame to the next."""


def edge_of(picture: Pixels) -> Corners:
    height, width = picture.shape[:2]
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float64) - 0.5


def pasted(picture: Pixels, corners: Corners, ground: Pixels) -> Pixels:
    """The picture on a copy of the ground, shrunk first so that no detail folds over."""
    zoom = min(1, 1.3 * np.hypot(*(corners[1] - corners[0])) / picture.shape[1])
    shape = round(zoom * picture.shape[1]), round(zoom * picture.shape[0])
    small = np.asarray(cv2.resize(picture, shape, interpolation=cv2.INTER_AREA), np.uint8)
    move = cv2.getPerspectiveTransform(*np.array([edge_of(small), corners], np.float32))
    size = ground.shape[1::-1]
    drawn = cv2.warpPerspective(small, move, size, borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpPerspective(np.ones(small.shape[:2], np.float32), move, size)
    return np.asarray(cv2.blendLinear(drawn, ground, cover, 1 - cover))


def hand_held(
    picture: Pixels, ground: Pixels, count: int, seed: int
) -> Iterator[tuple[Pixels, Corners]]:
    """Frames, 30 to a second, in which it sways, tilts, turns and recedes, with blur and noise."""
    rng = np.random.default_rng(seed)
    height, width = ground.shape[:2]
    flat = edge_of(picture) - edge_of(picture).mean(0)
    flat /= np.abs(flat / (width, height)).max() * 2 * width / 0.6
    speeds = rng.uniform(0.03, 0.09, 6) * rng.choice([-1, 1], 6)

    def corners_at(time: float) -> Corners:
        *turn, x, y, z = np.sin(speeds * time) * (0.5, 0.7, 0.4, 0.15, 0.08, 1)
        rotation = cv2.Rodrigues(np.array(turn))[0]
        seen = flat @ rotation[:, :2].T + (x, y, 1 + 0.8 * z * z)
        at: Corners = seen[:, :2] / seen[:, 2:] * width + (width / 2, height / 2)
        return at

    for time in range(count):
        moments = time + _EXPOSURE * np.array([-1, 0, 1]) / 3
        blurred = np.mean([pasted(picture, corners_at(at), ground) for at in moments], 0)
        lit = blurred * (1 + 0.2 * np.sin(time / 9)) + rng.normal(0, 3, (height, width, 1))
        yield lit.clip(0, 255).astype(np.uint8), corners_at(time)


def swaying(photo: Pixels, count: int, seed: int) -> Iterator[Pixels]:
    """Frames, 30 to a second, of a camera that is held on a scene: 5 pixels and 2.5° either way."""
    rng = np.random.default_rng(seed)
    phases, speeds = rng.uniform(0, 2 * np.pi, 3), rng.uniform(0.15, 0.3, 3)
    height, width = photo.shape[:2]
    for time in range(count):
        degrees, *shift = np.sin(phases + speeds * time) * (2.5, 5, 5)
        move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
        move[:, 2] += shift
        yield np.asarray(
            cv2.warpAffine(photo, move, (width, height), borderMode=cv2.BORDER_REFLECT), np.uint8
        )


def posed(
    picture: Pixels, ground: Pixels, turn: ArrayLike, shift: ArrayLike, focal: float
) -> Pixels:
    """The picture, one unit wide, under OpenCV's rotation vector and translation."""
    flat = (edge_of(picture) - edge_of(picture).mean(0)) / picture.shape[1]
    seen = flat @ cv2.Rodrigues(np.asarray(turn, np.float64))[0][:, :2].T + shift
    return pasted(picture, seen[:, :2] / seen[:, 2:] * focal + edge_of(ground).mean(0), ground)


def degrees_between(rotation: NDArray[np.float64], turn: ArrayLike) -> float:
    """Between a rotation matrix and a rotation vector."""
    between = rotation.T @ cv2.Rodrigues(np.asarray(turn, np.float64))[0]
    return float(np.degrees(np.linalg.norm(cv2.Rodrigues(between)[0])))
