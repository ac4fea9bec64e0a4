"""Video files, decoded by OpenCV."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from placeprint.capture.containers import ends_in_zeros, is_cut_off
from placeprint.errors import ImageError, cause
from placeprint.pictures.opencv import cv2
from placeprint.pictures.pixels import Pixels

_USUAL_RATE = 30.0
_MOST_STRETCH = 4
"""No camera has pixels that are wider or narrower than this, so more is a fault in the header."""
_BAD_FRAMES = 300
"""OpenCV answers a frame that it cannot decode as it does the end, so it is asked this often."""


class Video:
    """A video file. Frames come upright and with square pixels, as BGR."""

    def __init__(self, source: str | os.PathLike[str], name: str | None = None) -> None:
        """`name` stands for the file in messages."""
        self._path = Path(source)
        self._name = name or str(self._path)
        try:
            if not self._path.is_file():
                raise ImageError(f"{self._name}: there is no such video file. Check the path.")
            with self._path.open("rb") as file:
                self._cut_off, self._ends_in_zeros = is_cut_off(file), ends_in_zeros(file)
        except OSError as error:
            raise ImageError(
                f"{self._name}: cannot be opened ({cause(error)}). Check the file."
            ) from error

    def __iter__(self) -> Iterator[tuple[float, Pixels]]:
        """Each frame, with its time in seconds. Damage is reported after the last."""
        seconds, gaps = None, list[float]()
        with self._opened() as capture:
            opened, declared = capture.isOpened(), _declared_seconds(capture)
            for seconds in _grabbed(capture, gaps):
                yield seconds, with_square_pixels(capture, cast(Pixels, capture.retrieve()[1]))
        if self._cut_off or (self._ends_in_zeros and (seconds or 0) < 0.9 * declared - 1):
            raise ImageError(
                f"{self._name}: is damaged (it is cut off after {seconds or 0:.1f} seconds). "
                "Copy it again from the camera."
            )
        if gaps:
            raise ImageError(
                f"{self._name}: is damaged (frames are lost at {gaps[0]:.1f} seconds). "
                "Copy it again from the camera."
            )
        if seconds is None:
            what = (
                "has no frame that this OpenCV decodes"
                if opened
                else "is not a video that can be read"
            )
            raise ImageError(f"{self._name}: {what}. Save it as MP4 with H.264.")

    def lasts_over(self, seconds: float) -> bool:
        """Whether it shows a frame after that time. Only a bare stream is read up to there."""
        with self._opened() as capture:
            if 0 < (declared := _declared_seconds(capture)) <= seconds:
                return False
            if declared:
                capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * seconds)
            return any(time > seconds for time in _grabbed(capture, []))

    @contextlib.contextmanager
    def _opened(self) -> Iterator[cv2.VideoCapture]:
        with contextlib.ExitStack() as stack:
            # An absolute path cannot be taken for a URL, so nothing is fetched from the network.
            path = str(self._path.resolve())
            if os.fsencode(path) != path.encode(errors="replace"):  # OpenCV takes only UTF-8
                path = f"/dev/fd/{stack.enter_context(self._path.open('rb')).fileno()}"
            capture = cv2.VideoCapture(path, cv2.CAP_FFMPEG)
            stack.callback(capture.release)
            capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
            yield capture


def with_square_pixels(capture: cv2.VideoCapture, frame: Pixels) -> Pixels:
    """Stretched as a player shows it, if the video's pixels are not square, as in PAL."""
    across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if across == down or not (down > 0 and 1 / _MOST_STRETCH <= across / down <= _MOST_STRETCH):
        return frame
    height, width = frame.shape[:2]
    if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180:  # its rows are now columns
        height = max(round(height * across / down), 1)
    else:
        width = max(round(width * across / down), 1)
    return cast(Pixels, cv2.resize(frame, (width, height)))


def _rate(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate < 1000 else _USUAL_RATE


def _declared_seconds(capture: cv2.VideoCapture) -> float:
    """Often more than it shows, and 0 if the container does not tell."""
    return max(capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) / _rate(capture)


def _grabbed(capture: cv2.VideoCapture, gaps: list[float]) -> Iterator[float]:
    """Step from frame to frame, and give the time of each. One without follows the one before.

    `gaps` gets the time of each frame that follows damage. A recording may well start amid a
    frame, so that is none.
    """
    step = 1 / _rate(capture)
    known, since = 0.0, 0
    while tries := next((n for n in range(1, _BAD_FRAMES) if capture.grab()), 0):
        if tries > 1 and since:
            gaps.append(known + since * step)
        if (stamp := capture.get(cv2.CAP_PROP_POS_MSEC) / 1000) > known:
            known, since = stamp, 0
        yield known + since * step
        since += 1
