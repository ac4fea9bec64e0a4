"""Turning a stream of results into a place that does not flicker."""

from collections import deque

from placeprint.result import Result

WINDOW, AGREEING = 5, 3
"""A place takes over once it is named in three of the last five frames."""


class Steadier:
    """Holds the current place. The times given must not go backwards."""

    def __init__(self, hold: float) -> None:
        self.place: str | None = None
        self._hold = hold
        self._recent: deque[str | None] = deque(maxlen=WINDOW)
        self._last_seen = 0.0

    def update(self, result: Result, seconds: float) -> bool:
        """Take in one frame's result, and say whether the place changed."""
        before, named = self.place, result.place
        self._recent.append(named)
        if named is not None and (named == before or self._recent.count(named) >= AGREEING):
            self.place, self._last_seen = named, seconds
        elif before is not None and seconds - self._last_seen > self._hold:
            self.place = None
            self._recent = deque((name for name in self._recent if name != before), WINDOW)
        return self.place != before
