"""The engine's sessions on one model: a frame in, a `Result` out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.matches import PLAIN, Pointing, match_of
from placeprint.model import Model
from placeprint.narrowing import EVERYWHERE, Scope
from placeprint.pictures.frames import Frame
from placeprint.result import Candidate, Result

Voter = Callable[[NDArray[np.float32]], NDArray[np.float32]]
"""From profiles, (1, features), to the trees' votes, (places,)."""


class Sessions:
    """Threads can share this: each frame takes a session of its own from a pool."""

    def __init__(self, model: Model, voter: Voter | None) -> None:
        self.model = model
        self._voter = voter
        self._idle = [self.open()]

    def open(self) -> _core.Session:
        """A new session, outside the pool."""
        return _core.Session(self.model.core, self._voter)

    def take(self) -> _core.Session:
        """A session from the pool, which no other thread gets until it is given back."""
        try:
            return self._idle.pop()
        except IndexError:
            return self.open()

    def give_back(self, session: _core.Session) -> None:
        self._idle.append(session)

    def run(
        self,
        frame: Frame,
        start_ms: float,
        budget_ms: float,
        min_confidence: float,
        scope: Scope = EVERYWHERE,
        pointing: Pointing = PLAIN,
    ) -> Result:
        session = self.take()
        spent = _core.now_ms() - start_ms
        left = max(budget_ms - spent, 0)
        found = session.recognize(frame.pixels, frame.size, left, min_confidence, *scope, pointing)
        self.give_back(session)
        return self.result_of(found, start_ms, spent)

    def result_of(self, found: tuple[Any, ...], start_ms: float, spent: float) -> Result:
        """From the engine's fields. `spent` milliseconds went before the engine's own."""
        place, reason, confidence, candidates, shortlist, timings, *rest = found
        cut, keypoints, located, mirrored, points = rest
        matches = [match_of(self.model, fields) for fields in located]
        first = matches[0] if matches else None
        result = Result(
            self.model.places[place] if place >= 0 else None,
            reason,
            confidence,
            [Candidate(*candidate) for candidate in candidates],
            shortlist,
            timings,
            cut,
            keypoints,
            len(points),
            first.outline if first else None,
            self.model.info_of(place) if place >= 0 else {},
            mirrored,
            points,
            first.photo if first else None,
            first.homography if first else None,
            first.spots if first else [],
            first.pose if first else None,
            matches,
        )
        timings["shrink"] += spent
        timings["total"] = _core.now_ms() - start_ms
        return result
