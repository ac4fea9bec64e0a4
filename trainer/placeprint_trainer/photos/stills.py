"""The sharp, distinct frames of a short video."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint.capture.video import Video
from placeprint.errors import ImageError
from placeprint.pictures.frames import Pixels
from placeprint_trainer.photos.sources import Piece, Source

MAX_SECONDS = 180
MAX_STILLS = 60
_WINDOW_SECONDS = 0.5
"""Of each stretch this long, only the sharpest frame is considered."""
_LEAST_SHARPNESS = 0.25
"""As a share of the median among those: below it, the whole stretch was shaken."""
_SAME_VIEW = 0.9
"""The correlation of two thumbnails from which the later adds nothing."""


class Still(NamedTuple):
    pixels: Pixels
    """Grey."""
    size: tuple[int, int]
    """Of the video's frame."""
    seconds: float
    sharpness: float


def sharpest_stills(video: Video, side: int) -> Iterator[Still]:
    """One for each short stretch, of at most `side` pixels."""

    def still_of(seconds: float, frame: Pixels) -> Still:
        grey = _grey(frame, side)
        return Still(grey, (frame.shape[1], frame.shape[0]), seconds, _sharpness(grey))

    for _, frames in itertools.groupby(video, lambda timed: int(timed[0] / _WINDOW_SECONDS)):
        yield max(itertools.starmap(still_of, frames), key=lambda still: still.sharpness)


def same_view(first: Still, second: Still) -> bool:
    return bool(_thumbnail(first.pixels) @ _thumbnail(second.pixels) >= _SAME_VIEW)


def read_stills(path: Path, side: int) -> list[Piece]:
    """Grey frames of at most `side` pixels, in order."""
    video = Video(path)
    too_long = ImageError(
        f"{path}: is over {MAX_SECONDS // 60} minutes long. Trim it to the place."
    )
    if video.lasts_over(MAX_SECONDS):
        raise too_long
    sharpest = []
    for still in sharpest_stills(video, side):
        if still.seconds >= MAX_SECONDS + _WINDOW_SECONDS:
            raise too_long
        sharpest.append(still)

    least = _LEAST_SHARPNESS * np.median([still.sharpness for still in sharpest])
    kept: dict[int, NDArray[np.float32]] = {}
    for index in sorted(range(len(sharpest)), key=lambda i: -sharpest[i].sharpness):
        still = sharpest[index]
        thumbnail = _thumbnail(still.pixels)
        if still.sharpness >= least and all(thumbnail @ own < _SAME_VIEW for own in kept.values()):
            kept[index] = thumbnail
    stills = [sharpest[index] for index in sorted(kept)[:: -(-len(kept) // MAX_STILLS)]]
    return [Piece(still.pixels, Source.whole(still.size, still.seconds)) for still in stills]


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
