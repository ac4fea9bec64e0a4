"""From the verdicts on the shortlisted places to one place, or none and why.

These are pure functions of their arguments, so that another runtime can repeat them.
"""

import itertools
from typing import NamedTuple

from placeprint.result import Reason
from placeprint.settings import Curve, Settings
from placeprint.shortlist import Shortlist

_SURE = 2.0
"""Times the threshold: evidence that a deeper look would not overturn."""
_TIE = 0.7
"""The share of the best evidence from which another place is level with it."""


class Verdict(NamedTuple):
    """How well one place explains the frame. Positions are in the working picture's pixels."""

    place: int
    evidence: float
    """The summed worth of the inliers. A good one is worth about 1."""
    centre: tuple[float, float]
    spread: tuple[float, float]
    """The inliers' standard deviation."""
    outline: tuple[float, ...]
    """x and y of the four corners of the stored photo that was matched."""
    inliers: bytes
    """The frame's keypoints that agree with it, as int32."""


class Decision(NamedTuple):
    reason: Reason
    confidence: float
    ranking: list[Verdict]
    """Best first."""
    clear: bool
    """No rival comes near the best place, and none of its close runners-up is unverified."""
    settled: bool
    """A deeper pass is not worth its time."""


def read_curve(curve: Curve, x: float) -> float:
    if x <= curve[0][0]:
        return curve[0][1]
    for (x0, y0), (x1, y1) in itertools.pairwise(curve):
        if x < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return curve[-1][1]


def within(point: tuple[float, float], outline: tuple[float, ...]) -> bool:
    x, y = point
    for i in range(0, 8, 2):
        x0, y0, x1, y1 = outline[i - 2], outline[i - 1], outline[i], outline[i + 1]
        if (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0):
            return False
    return True


def side_by_side(a: Verdict, b: Verdict) -> bool:
    """Whether two places lie in different parts of the frame, rather than claim the same one."""
    apart = any(abs(a.centre[i] - b.centre[i]) > 1.2 * (a.spread[i] + b.spread[i]) for i in (0, 1))
    return apart and not (within(a.centre, b.outline) and within(b.centre, a.outline))


def decide(
    verdicts: list[Verdict],
    shortlist: Shortlist,
    size: tuple[int, int],
    settings: Settings,
    min_confidence: float,
) -> Decision:
    """`verdicts` are on the leading places of the shortlist, in its order: one or more."""
    ranking = sorted(verdicts, key=lambda verdict: -verdict.evidence)
    best = strongest = ranking[0]
    needed = min(_SURE * settings.threshold, max(settings.threshold, strongest.evidence / 2))
    beside = [v for v in ranking[1:] if v.evidence >= needed and side_by_side(strongest, v)]
    if beside:
        best = min([strongest, *beside], key=lambda verdict: _off_centre(verdict, size))
        # Of the places that claim that part of the frame, the strongest stands for it.
        best = next(v for v in ranking if v is best or not side_by_side(best, v))
    # Geometry cannot order places that fit about equally, so the whole frame's likeness does.
    tied = (v for v in verdicts if v.evidence > _TIE * best.evidence and not side_by_side(best, v))
    best = next(tied, best)
    others = [verdict for verdict in ranking if verdict is not best]
    rival = next(
        (v.evidence for v in others if v.evidence < needed or not side_by_side(best, v)), 0.0
    )

    share = rival / best.evidence if best.evidence > 0 else 1.0
    support = read_curve(settings.evidence_curve, best.evidence)
    confidence = min(support, read_curve(settings.lead_curve, share))
    reason: Reason = "unknown"
    if confidence >= min_confidence and confidence > 0:
        reason = "matched"
    elif support >= min_confidence and rival >= settings.threshold:
        reason = "ambiguous"

    unverified = shortlist.scores[len(verdicts) : len(verdicts) + 1]
    close = settings.close_share * shortlist.scores[shortlist.places.index(best.place)]
    # The second place always counts as close: among a few places, scores cannot show a tie.
    pending = any(score >= close or len(verdicts) < 2 for score in unverified)
    clear = share < settings.clear_lead and not pending
    settled = reason == "matched" and clear and best.evidence >= _SURE * settings.threshold
    # A place that gave way to the best ranks, and scores, no higher than it.
    rest = [v._replace(evidence=best.evidence) if v.evidence > best.evidence else v for v in others]
    return Decision(reason, confidence, [best, *rest], clear, settled)


def _off_centre(verdict: Verdict, size: tuple[int, int]) -> float:
    x, y = verdict.centre[0] - size[0] / 2, verdict.centre[1] - size[1] / 2
    return x * x + y * y
