"""Watching a camera or a video, and telling when the place changes."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from placeprint.errors import OptionError
from placeprint.frames import Pixels
from placeprint.recognizer import Recognizer
from placeprint.result import Result
from placeprint.steady import Steadier

HOLD_SECONDS = 2.0


@dataclass(frozen=True)
class Sighting:
    seconds: float
    """Since the camera was opened, or into the video."""
    place: str | None
    """The steadied place."""
    changed: bool
    result: Result
    """Of this frame alone."""
    info: dict[str, Any]
    """The steadied place's place.toml."""


class Watcher:
    """Steadies a recognizer's answers over the frames of one source."""

    def __init__(self, recognizer: Recognizer, hold: float = HOLD_SECONDS) -> None:
        """A place is held for `hold` seconds after it was last seen."""
        if not hold >= 0:
            raise OptionError(f"The hold is {hold!r}. Give seconds, 0 or more.")
        self._recognizer = recognizer
        self._steadier = Steadier(hold)
        self._hold = hold
        self._info: dict[str, Any] = {}

    def update(self, result: Result, seconds: float) -> Sighting:
        """Steady one result, for callers who read the frames themselves."""
        changed = self._steadier.update(result, seconds)
        place = self._steadier.place
        if changed:
            self._info = {} if place is None else result.info
        return Sighting(seconds, place, changed, result, self._info)

    def watch(
        self, source: int | str | os.PathLike[str], every_frame: bool = False
    ) -> Iterator[Sighting]:
        """Watch a camera's index, "picamera" or a video file, and yield each change of place."""
        self._steadier, self._info = Steadier(self._hold), {}
        for seconds, frame in _frames(source):
            sighting = self.update(self._recognizer.recognize(frame, format="bgr"), seconds)
            if every_frame or sighting.changed:
                yield sighting


def _frames(source: int | str | os.PathLike[str]) -> Iterator[tuple[float, Pixels]]:
    from placeprint import cameras

    if isinstance(source, int):
        name, camera = f"Camera {source}", cameras.opencv_camera(source)
    elif source == "picamera":
        name, camera = "The Pi camera", cameras.pi_camera()
    else:
        from placeprint.video import Video

        yield from Video(source)
        return
    with camera as read, contextlib.closing(cameras.newest_frames(read, name)) as frames:
        yield from frames
