"""The engine's sessions on one model: a frame in, a `Result` out."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.frames import Frame
from placeprint.model import Model
from placeprint.narrowing import EVERYWHERE, Scope
from placeprint.result import Candidate, Result

Voter = Callable[[NDArray[np.float32]], NDArray[np.float32]]
"""From profiles, (1, features), to the trees' votes, (places,)."""


class Sessions:
    """Threads can share this: each frame takes a session of its own from a pool."""

    def __init__(self, model: Model, voter: Voter | None) -> None:
        self.model = model
        self._voter = voter
        self._idle = [_core.Session(model.core, voter)]

    def run(
        self,
        frame: Frame,
        start_ms: float,
        budget_ms: float,
        min_confidence: float,
        scope: Scope = EVERYWHERE,
    ) -> Result:
        try:
            session = self._idle.pop()
        except IndexError:
            session = _core.Session(self.model.core, self._voter)
        spent = _core.now_ms() - start_ms
        left = max(budget_ms - spent, 0)
        found = session.recognize(frame.pixels, frame.size, left, min_confidence, *scope)
        self._idle.append(session)
        place, reason, confidence, candidates, shortlist, timings, *rest = found
        cut, keypoints, outline, mirrored, points = rest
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
            outline or None,
            self.model.info_of(place) if place >= 0 else {},
            mirrored,
            points,
        )
        timings["shrink"] += spent
        timings["total"] = _core.now_ms() - start_ms
        return result
