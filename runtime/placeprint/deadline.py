"""The clock of one frame, and what the stages have been seen to cost on this device."""

import math

from placeprint._core import now_ms
from placeprint.plan import Stages

_LEARNING_RATE = 0.15
"""Follows a board that heats up within some twenty frames."""
_SURPRISE = 2.0
"""A stage counts as at most this much slower than expected, so one stall misleads no plan."""
_CLOSING_KEYPOINTS = 110
"""Noticing a stop, deciding and building the result take about as long as describing so many."""
_SLACK = 0.06
"""The share of a budget that is left for the system's own interruptions."""


class Costs:
    """Milliseconds for a unit of each stage's work. Threads may race here: any value will do."""

    def __init__(self) -> None:
        self.per_unit = dict.fromkeys(Stages._fields, 0.0)
        self._trust = 1.0

    def learn(self, stage: str, ms: float, units: float, finished: bool) -> None:
        seen, known = ms / max(units, 1), self.per_unit[stage]
        self._trust = 1.0
        if not known:
            self.per_unit[stage] = seen
        elif finished or seen > known:
            self.per_unit[stage] = known + _LEARNING_RATE * (min(seen, _SURPRISE * known) - known)

    def doubt(self) -> None:
        """Called when nothing fitted, or costs from a slow spell would never be tried again.

        The next stage that runs ends the doubt, so hopeless budgets mislead one plan at most.
        """
        self._trust = max(0.98 * self._trust, 0.02)

    def expected(self) -> Stages:
        return Stages(*(cost * self._trust for cost in self.per_unit.values()))


class Clock:
    """Times the stages of one frame, and says when kernels must stop."""

    def __init__(self, start_ms: float, budget_ms: float, costs: Costs) -> None:
        self.costs = costs.expected()
        closing = _CLOSING_KEYPOINTS * costs.per_unit["describe"]
        self.deadline = start_ms + budget_ms * (1 - _SLACK) - closing
        self.timings_ms = dict.fromkeys(Stages._fields, 0.0)
        self._learner = costs
        self._start = self._last = start_ms

    def left_ms(self) -> float:
        return self.deadline - now_ms() if self.deadline < math.inf else math.inf

    def lap(self, stage: str, units: float, finished: bool = True) -> bool:
        """Book the time since the last lap to `stage`, and pass `finished` on."""
        now = now_ms()
        self.timings_ms[stage] += now - self._last
        if units > 0:
            self._learner.learn(stage, now - self._last, units, finished)
        self._last = now
        return finished

    def close(self) -> dict[str, float]:
        now = now_ms()
        self.timings_ms["decide"] = now - self._last
        self.timings_ms["total"] = now - self._start
        return self.timings_ms
