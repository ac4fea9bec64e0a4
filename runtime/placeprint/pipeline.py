"""One frame's way from pixels to a result, within its budget."""

import copy
import math
from dataclasses import dataclass, field

import numpy as np

from placeprint import _core
from placeprint.deadline import Clock, Costs
from placeprint.decision import Decision, decide
from placeprint.frames import Frame, Pixels, as_frame
from placeprint.matcher import Cues, Matcher, Voter
from placeprint.model import Model
from placeprint.plan import (
    Pass,
    Plan,
    Source,
    plan_frame,
    plan_second_pass,
    shortlist_units,
    shrink_units,
    verify_units,
)
from placeprint.result import Candidate, Reason, Result
from placeprint.shortlist import Shortlist


@dataclass
class _Search:
    """One frame on its way through."""

    frame: Frame
    workspace: _core.Workspace
    clock: Clock
    min_confidence: float
    size: tuple[int, int] = (0, 0)
    keypoints: int = 0
    cues: Cues | None = None
    shortlist: Shortlist | None = None
    verified: int = 0
    decision: Decision | None = None
    cut: set[str] = field(default_factory=set)


class Pipeline:
    """Threads can share one: each frame takes a workspace of its own from a pool."""

    def __init__(self, model: Model, voter: Voter) -> None:
        self.model = model
        self.matcher = Matcher(model, voter)
        self._idle: list[_core.Workspace] = []
        self._costs = Costs()
        self._warm_up()

    def run(self, frame: Frame, start_ms: float, budget_ms: float, min_confidence: float) -> Result:
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = _core.Workspace()
        search = _Search(frame, workspace, Clock(start_ms, budget_ms, self._costs), min_confidence)
        result = self._result(search, self._search(search))
        self._idle.append(workspace)
        return result

    def _search(self, search: _Search) -> Reason:
        settings, places, clock = self.model.settings, len(self.model.places), search.clock
        if max(search.frame.size) < settings.least_side:
            return "too_few_keypoints"
        source = _source(search.frame.pixels)
        plan = plan_frame(source, places, settings, clock.costs, clock.left_ms())
        if plan is None:
            self._costs.doubt()
        if plan is None or not self._detect(search, source, plan):
            search.cut = {"resolution", "keypoints", "places"}
            return "out_of_time"
        if self._look(search, plan.first, Pass(settings.quick_keypoints, settings.quick_places)):
            if search.decision is None:
                return "out_of_time" if "resolution" in search.cut else "too_few_keypoints"
            if not search.decision.settled:
                deep = Pass(settings.deep_keypoints, settings.deep_places)
                step = plan_second_pass(
                    search.keypoints, places, settings, clock.costs, clock.left_ms()
                )
                search.cut -= {"keypoints", "places"}
                if step is None or not self._look(search, step, deep):
                    search.cut |= {"keypoints", "places"}
        decision = search.decision
        if decision is None or (
            search.cut and not (decision.reason == "matched" and decision.clear)
        ):
            return "out_of_time"
        return decision.reason

    def _detect(self, search: _Search, source: Source, plan: Plan) -> bool:
        workspace, clock = search.workspace, search.clock
        search.size = plan.width, plan.height
        search.cut.update(plan.cut)
        done = workspace.shrink(search.frame.pixels, *search.size, plan.rows, clock.deadline)
        return clock.lap(
            "shrink", shrink_units(source, *search.size, plan.rows), done
        ) and clock.lap("detect", plan.width * plan.height, workspace.detect(clock.deadline))

    def _look(self, search: _Search, step: Pass, whole: Pass) -> bool:
        """Describe, shortlist, verify and decide. False if the deadline came first."""
        workspace, clock, matcher = search.workspace, search.clock, self.matcher
        places = len(self.model.places)
        count, available = workspace.describe(
            step.keypoints, matcher.parts.projection, clock.deadline
        )
        new, search.keypoints = count - search.keypoints, count
        if count < min(whole.keypoints, available):
            search.cut.add("keypoints")
        clock.lap("describe", new if new >= 32 else 0)
        if available < self.model.settings.least_keypoints:
            return True

        cues = matcher.cues(workspace, search.cues, clock.deadline) if count else None
        verdicts = []
        if cues is not None:
            search.cues, shortlist = cues, matcher.shortlist(cues)
            clock.lap("shortlist", shortlist_units(new, places))
            wanted = shortlist.places[: step.places]
            verdicts = matcher.verify(workspace, wanted, clock.deadline)
            clock.lap(
                "verify",
                verify_units(new, count, len(wanted), self.model.settings),
                len(verdicts) == len(wanted),
            )
            # A second pass that was stopped early knows less than the first did.
            if len(verdicts) >= search.verified:
                search.shortlist, search.verified = shortlist, len(verdicts)
                if verdicts:
                    search.decision = decide(
                        verdicts, shortlist, search.size, self.model.settings, search.min_confidence
                    )
        if len(verdicts) < min(whole.places, places):
            search.cut.add("places")
        return len(verdicts) == min(step.places, places)

    def _result(self, search: _Search, reason: Reason) -> Result:
        names, decision = self.model.places, search.decision
        shortlist = [names[place] for place in search.shortlist.places] if search.shortlist else []
        cut: list[str] = [
            part for part in ("resolution", "keypoints", "places") if part in search.cut
        ]
        if decision is None:
            candidates = [
                Candidate(name, 0.0) for name in shortlist[: self.model.settings.quick_places]
            ]
            return Result(
                None,
                reason,
                0.0,
                candidates,
                shortlist,
                search.clock.close(),
                cut,
                search.keypoints,
            )

        best, named = decision.ranking[0], reason == "matched"
        x, y = (own / working for own, working in zip(search.frame.size, search.size, strict=True))
        corners = zip(best.outline[::2], best.outline[1::2], strict=True)
        points = search.workspace.positions(best.inliers, x, y)
        return Result(
            place=names[best.place] if named else None,
            reason=reason,
            confidence=decision.confidence if reason != "out_of_time" else 0.0,
            candidates=[Candidate(names[v.place], v.evidence) for v in decision.ranking],
            shortlist=shortlist,
            cut=cut,
            keypoints=search.keypoints,
            inliers=len(points),
            inlier_points=points,
            outline=[((u + 0.5) * x - 0.5, (v + 0.5) * y - 0.5) for u, v in corners]
            if named
            else None,
            info=copy.deepcopy(self.model.info[best.place]) if named else {},
            timings_ms=search.clock.close(),
        )

    def _warm_up(self) -> None:
        """Learn what the stages cost here, from a made-up frame. The first run only wakes them."""
        settings, workspace = self.model.settings, _core.Workspace()
        rows, columns = np.ogrid[:48, :64]
        blocks = ((rows * 131 + columns * 71) ** 2 % 251).astype(np.uint8)
        frame = as_frame(blocks.repeat(6, 0).repeat(6, 1), settings.side)
        source = _source(frame.pixels)
        for keypoints in (32, settings.quick_keypoints // 2):
            self._costs, step = Costs(), Pass(keypoints, settings.quick_places)
            search = _Search(frame, workspace, Clock(_core.now_ms(), math.inf, self._costs), 1.0)
            self._detect(search, source, Plan(*frame.size, 1, step, ()))
            self._look(search, step, step)
            self._result(search, "unknown")
        self._idle.append(workspace)


def _source(pixels: Pixels) -> Source:
    """The core reads packed rows with SIMD, and any others a byte at a time."""
    channels = 3 if pixels.ndim == 3 else 1
    step = pixels.strides[1]
    packed = 0 < step <= 4 and (channels == 1 or abs(pixels.strides[2]) == 1)
    return Source(pixels.shape[1], pixels.shape[0], step if packed else 20 * channels)
