"""The sharp, distinct frames of a short video."""

import itertools
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint.errors import ImageError
from placeprint.frames import Pixels
from placeprint.video import Video

MAX_SECONDS = 180
MAX_STILLS = 60
_WINDOW_SECONDS = 0.5
"""Of each stretch this long, only the sharpest frame is considered."""
_LEAST_SHARPNESS = 0.25
"""As a share of the median among those: below it, the whole stretch was shaken."""
_SAME_VIEW = 0.9
"""The correlation of two thumbnails from which the later adds nothing."""


def read_stills(path: Path, side: int) -> list[Pixels]:
    """Grey frames of at most `side` pixels, in order."""
    video = Video(path)
    too_long = ImageError(
        f"{path}: is over {MAX_SECONDS // 60} minutes long. Trim it to the place."
    )
    if video.lasts_over(MAX_SECONDS):
        raise too_long
    sharpest = []
    for window, frames in itertools.groupby(video, lambda timed: int(timed[0] / _WINDOW_SECONDS)):
        if window * _WINDOW_SECONDS > MAX_SECONDS:
            raise too_long
        greys = (_grey(frame, side) for _, frame in frames)
        sharpest.append(max(((_sharpness(grey), grey) for grey in greys), key=lambda pair: pair[0]))

    least = _LEAST_SHARPNESS * np.median([sharpness for sharpness, _ in sharpest])
    kept: dict[int, NDArray[np.float32]] = {}
    for index in sorted(range(len(sharpest)), key=lambda i: -sharpest[i][0]):
        sharpness, grey = sharpest[index]
        thumbnail = _thumbnail(grey)
        if sharpness >= least and all(thumbnail @ other < _SAME_VIEW for other in kept.values()):
            kept[index] = thumbnail
    order = sorted(kept)
    return [sharpest[index][1] for index in order[:: -(-len(order) // MAX_STILLS)]]


def _grey(frame: Pixels, side: int) -> Pixels:
    zoom = min(1, side / max(frame.shape[:2]))
    size = max(1, round(frame.shape[1] * zoom)), max(1, round(frame.shape[0] * zoom))
    return np.asarray(
        cv2.resize(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    )


def _sharpness(grey: Pixels) -> float:
    return float(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1][0, 0] ** 2)


def _thumbnail(grey: Pixels) -> NDArray[np.float32]:
    """Without its broad shading, which a whole room shares."""
    small = cv2.resize(grey, (24, 24), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = (small - cv2.GaussianBlur(small, (0, 0), 4)).ravel()
    unit: NDArray[np.float32] = detail / max(float(np.linalg.norm(detail)), 1e-6)
    return unit
