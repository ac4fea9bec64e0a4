"""Watching a camera or a video, and telling when the place changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from placeprint.errors import OptionError
from placeprint.recognizer import Recognizer
from placeprint.result import Result
from placeprint.sources import Source, timed_frames
from placeprint.steady import Steadier

HOLD_SECONDS = 2.0


@dataclass(frozen=True)
class Sighting:
    seconds: float
    """Since the camera was opened, or into the video."""
    steady: Result
    """For the steadied place: the last result that named it, or this frame's with no place."""
    changed: bool
    result: Result
    """Of this frame alone."""

    @property
    def place(self) -> str | None:
        return self.steady.place


class Watcher:
    """Steadies a recognizer's answers over the frames of one source."""

    def __init__(self, recognizer: Recognizer, hold: float = HOLD_SECONDS) -> None:
        """A place is held for `hold` seconds after it was last seen."""
        if not hold >= 0:
            raise OptionError(f"The hold is {hold!r}. Give seconds, 0 or more.")
        self._recognizer = recognizer
        self._steadier = Steadier(hold)
        self._hold = hold
        self._steady = Result(None, "unknown")

    def update(self, result: Result, seconds: float) -> Sighting:
        """Steady one result, for callers who read the frames themselves."""
        changed = self._steadier.update(result, seconds)
        if result.place == self._steadier.place:
            self._steady = result
        elif self._steadier.place is None:  # named in this frame, but not yet in enough of them
            self._steady = replace(result, place=None, reason="unknown", outline=None, info={})
        return Sighting(seconds, self._steady, changed, result)

    def watch(self, source: Source, every_frame: bool = False) -> Iterator[Sighting]:
        """Watch a camera, a stream or a video file, and yield each change of place."""
        self._steadier = Steadier(self._hold)
        for seconds, frame in timed_frames(source):
            sighting = self.update(self._recognizer.recognize(frame, format="bgr"), seconds)
            if every_frame or sighting.changed:
                yield sighting
