"""Video files and cameras, opened by OpenCV."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import cast

# FFmpeg and OpenCV otherwise print their own complaints over ours.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")

import cv2

from placeprint.errors import ImageError
from placeprint.pixels import Pixels

_USUAL_RATE = 30.0


class Video:
    """A video file, read once from its start. Frames come upright, as BGR."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        path = Path(source)
        if not path.is_file():
            raise ImageError(f"{path}: there is no such video file. Check the path.")
        self._path = path
        # An absolute path cannot be taken for a URL, so nothing is fetched from the network.
        self._capture = cv2.VideoCapture(os.fsencode(path.resolve()), cv2.CAP_FFMPEG)  # type: ignore[call-overload]
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._rate: float = rate if 0 < rate < 1000 else _USUAL_RATE
        self.seconds: float = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) / self._rate
        """As far as the header tells."""

    def __iter__(self) -> Iterator[tuple[float, Pixels]]:
        """Each frame, with its time in seconds."""
        count, seconds = 0, 0.0
        try:
            while (read := self._capture.read())[0]:
                seconds = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 or count / self._rate
                yield seconds, cast(Pixels, read[1])
                count += 1
        finally:
            self._capture.release()
        if count == 0:
            raise ImageError(f"{self._path}: is not a video that can be read. Save it as MP4.")
        if max(seconds, count / self._rate) < 0.9 * self.seconds - 1:
            raise ImageError(
                f"{self._path}: "
                f"is damaged (it ends at {seconds:.1f} of {self.seconds:.1f} seconds). "
                "Copy it again from the camera."
            )
