"""Watching a camera or a video, and telling when the place changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real

from placeprint import _core
from placeprint.capture.sources import Source, timed_frames
from placeprint.errors import OptionError
from placeprint.narrowing import Scope, number_in
from placeprint.pictures.frames import Picture, PixelFormat, as_frame, is_file
from placeprint.recognizer import Recognizer
from placeprint.result import Result
from placeprint.sessions import Sessions

HOLD_SECONDS = 2.0


@dataclass(frozen=True)
class Sighting:
    seconds: float
    """Since the camera was opened, or into the video."""
    steady: Result
    """For the place to show. It has an outline only if this very frame shows that place."""
    changed: bool
    result: Result
    """What was recognized or tracked in this very frame."""
    tracked: bool = False
    """The frame was only tracked, with no search among the places."""

    @property
    def place(self) -> str | None:
        return self.steady.place


class Watcher:
    """Follows the places in the frames of one source. One thread uses it at a time."""

    def __init__(self, recognizer: Recognizer, hold: float = HOLD_SECONDS) -> None:
        """A place is held for `hold` seconds after it was last seen."""
        if not (isinstance(hold, int | float | Real) and hold >= 0):
            raise OptionError(f"The hold is {hold!r}. Give seconds, 0 or more.")
        self._recognizer = recognizer
        self._hold = hold
        self._place: str | None = None
        self._start(recognizer.current()[0])

    def see(
        self,
        image: Picture,
        seconds: float,
        *,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
    ) -> Sighting:
        """Take the next frame, in any form that `recognize` takes."""
        start, own = _core.now_ms(), self._recognizer
        check_seconds(seconds)
        scope = self._catch_up()
        frame = as_frame(image, self._sessions.model.core.useful_side, format, size)
        if is_file(image, format):
            start = _core.now_ms()
        spent = _core.now_ms() - start
        budget_ms = max(own.budget_ms - spent, 0)
        found, steadied = self._session.watch(
            frame.pixels, frame.size, budget_ms, own.min_confidence, *scope, own.pointing, seconds
        )
        return self._sighting(self._sessions.result_of(found, start, spent), seconds, *steadied)

    def update(self, result: Result, seconds: float) -> Sighting:
        """Steady a result of `recognize`. Without the frame, nothing is tracked."""
        check_seconds(seconds)
        self._catch_up()
        model = self._sessions.model
        place = -1 if result.place is None else number_in(model, result.place)
        scores = [(number_in(model, one.place), one.score) for one in result.candidates]
        undecided = result.reason in ("ambiguous", "out_of_time")
        least = self._recognizer.min_confidence
        steadied = self._session.watch_result(
            place, result.confidence, undecided, result.inliers, scores, least, seconds
        )
        return self._sighting(result, seconds, *steadied)

    def watch(self, source: Source, every_frame: bool = False) -> Iterator[Sighting]:
        """Watch a camera, a stream or a video file, and yield each change of place."""
        self._session.start_watch(self._hold)
        self._place = None
        for seconds, frame in timed_frames(source):
            sighting = self.see(frame, seconds, format="bgr")
            if every_frame or sighting.changed:
                yield sighting

    def _start(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._session = sessions.open()
        self._session.start_watch(self._hold)

    def _catch_up(self) -> Scope:
        """Teaching and forgetting make a new model, on which the watch starts over."""
        sessions, scope = self._recognizer.current()
        if sessions is not self._sessions:
            self._start(sessions)
        return scope

    def _sighting(
        self,
        result: Result,
        seconds: float,
        place: int,
        confidence: float,
        tracked: bool,
    ) -> Sighting:
        steady, model = result, self._sessions.model
        name = model.places[place] if place >= 0 else None
        if name != result.place:
            steady = Result(
                name,
                "unknown" if name is None else "matched",
                confidence,
                result.candidates,
                result.shortlist,
                result.timings_ms,
                result.cut,
                result.keypoints,
                info={} if name is None else model.info_of(place),
            )
        changed, self._place = steady.place != self._place, steady.place
        return Sighting(seconds, steady, changed, result, tracked)


def check_seconds(seconds: float) -> None:
    if not (isinstance(seconds, float | Real) and math.isfinite(seconds)):
        raise OptionError(f"The frame's time is {seconds!r}. Give seconds, as a number.")
