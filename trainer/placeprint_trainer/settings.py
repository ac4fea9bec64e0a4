"""The constants that a model carries to the device. The engine checks their ranges."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

Curve: TypeAlias = tuple[tuple[float, float], ...]
"""Points (x, y) with x rising, joined by straight lines and level beyond the ends."""


@dataclass(frozen=True)
class Rung:
    """One look at a frame. The engine takes them in order, until it is sure."""

    keypoints: int
    """Described, counting those of earlier rungs on the same picture."""
    places: int = 3
    """Verified in full."""
    screened: int = 0
    """The leading places from which a quick match picks those, or 0 to take the first."""
    margin: int = 20
    """How near a kd-tree's cut, in steps of a projected value, a query visits both sides. Less is
    faster, but a missed rival flatters a match, and strangers get names."""
    probes: int = 128
    """Stored keypoints that are sought where a pose predicts them."""
    coarse: bool = False
    """Leave out the finest octave, which is three quarters of the pyramid's work."""
    vote: bool = False
    """Ask the trees. They know profiles of 400 keypoints only."""
    own_angles: bool = False
    """Turn each descriptor to its own dominant gradient, for the stored keypoints of that kind."""
    turns: tuple[int, ...] = ()
    """Degrees by which the frame may be turned. The likeliest is looked at."""
    mirror: bool = False
    """The frame may be mirrored, as one more of those choices."""
    trial_keypoints: int = 400
    """For each of those choices, and for screening."""
    zoom: float = 1.0
    """Look at this much smaller a part of the frame, if it is large enough to show more there."""
    x: float = 0.5
    y: float = 0.5
    """Where that part lies, from 0 at the left or top to 1."""
    guided: bool = False
    """Look through the likeliest place's pose, if that is far, steep or turned."""
    wary: bool = False
    """Count evidence in full only where the probes agree well."""
    hint: float = 0.0
    """Pass over this rung unless a place's share of its bar and twice its agreement make this."""
    sure: float = 1.0
    """Stop here once the best place has this many times the evidence that it needs ..."""
    agreement: float = -1.0
    """... and its probes agree this well, from 0 for chance to 1."""


_NEVER = 1e6
"""A pose from a few turning keypoints is rough, so the guided rung always follows."""
_COARSE = Rung(144, coarse=True, probes=64, sure=1.3, agreement=0.42)
_FINE = Rung(450, vote=True, sure=1.5, agreement=0.45)
_MIRRORED = Rung(400, places=2, mirror=True, trial_keypoints=200, wary=True, sure=2.5)
_DEEP = Rung(1200, places=4, screened=20, probes=192)
_GUIDED = Rung(600, places=2, guided=True, wary=True, hint=1.0, probes=192)
_ZOOMED = Rung(1400, zoom=2.5, wary=True, screened=12, trial_keypoints=1400)
LADDER = (
    _COARSE,
    _FINE,
    _MIRRORED,
    _DEEP,
    Rung(500, own_angles=True, wary=True, sure=_NEVER),
    _GUIDED,
    _ZOOMED,
    _GUIDED,
)
LEAN_LADDER = (
    _COARSE,
    _FINE,
    replace(_MIRRORED, keypoints=600, places=3, turns=(90, 180, 270), wary=False),
    replace(_DEEP, screened=28),
    Rung(450, turns=(30, 120, 210, 300, 60, 150, 240, 330), trial_keypoints=160, wary=True),
    *LADDER[-3:],
)
"""For a model with no room for keypoints at their own angles. It tries turns of the frame."""
TWO_PASSES = (Rung(400, vote=True, sure=2), Rung(1200, screened=16))
"""For the keypoints of extractor 1, which turn with the frame."""


@dataclass(frozen=True)
class Settings:
    side: int = 640
    """Pixels along the working picture's long side. Time grows with its square."""
    enlargement: float = 2.5
    """The most that a small photo is enlarged. Beyond it lies only noise."""
    least_side: int = 48
    """A smaller picture counts as having no keypoints: they would all see the same few pixels."""
    least_keypoints: int = 8
    """With fewer, no geometry could tell a place from chance."""
    rungs: tuple[Rung, ...] = LADDER
    screening_margin: int = 6
    """Screening only has to find the few places worth a full look."""
    assignments: int = 2
    """Words that each of a frame's keypoints joins, so that one near a border finds its twin."""
    tree_weight: float = 0.0
    """What one vote of the trees adds to a signature's likeness. Fitted in training."""
    close_share: float = 0.7
    """A place with this share of the winner's shortlist score is a close runner-up."""
    clear_lead: float = 0.4
    """An early or shortened rung names a place only if no rival has this share of its evidence."""
    threshold: float = 6.5
    """The score that earns a confidence of 0.9. Each place's own bar is scaled to this."""
    evidence_curve: Curve = (
        (0, 0),
        (2.5, 0.04),
        (3.9, 0.3),
        (5.2, 0.7),
        (6.5, 0.9),
        (9, 0.98),
        (26, 0.999),
    )
    """Confidence by score. docs/benchmarks.md shows how often each level is right."""
    lead_curve: Curve = ((0.3, 1.0), (0.6, 0.9), (0.9, 0.5), (1.0, 0.0))
    """The most confidence there can be, by the nearest rival's share of the evidence. A stranger's
    best look-alike among many places has others close behind it, and a true place seldom has."""
    min_confidence: float = 0.9
    """The confidence from which a place is named, unless the caller gives another."""
    budget_ms: float = 100.0
    """The deadline for one frame, unless the caller gives another: ten frames a second."""


def for_trees_alone(rungs: tuple[Rung, ...]) -> tuple[Rung, ...]:
    """With no signatures, every shortlist needs the trees, and so keypoints of all sizes."""
    return tuple(
        replace(
            rung,
            vote=rung.keypoints != _DEEP.keypoints,
            trial_keypoints=max(rung.trial_keypoints, 400),
        )
        for rung in rungs
        if not rung.coarse
    )


def decode_settings(values: dict[str, Any]) -> Settings:
    """From their JSON form. Format 1 has its two passes in place of rungs."""
    own = {name: value for name, value in values.items() if name in Settings.__annotations__}
    for name in "evidence_curve", "lead_curve":
        own[name] = tuple((x, y) for x, y in own[name])
    rungs = (Rung(**rung | {"turns": tuple(rung["turns"])}) for rung in own.get("rungs", ()))
    own["rungs"] = tuple(rungs) or TWO_PASSES
    return Settings(**own)
