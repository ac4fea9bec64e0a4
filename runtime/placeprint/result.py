"""What a recognizer answers."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Reason: TypeAlias = Literal["matched", "unknown", "ambiguous", "too_few_keypoints", "out_of_time"]
Point: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Candidate:
    place: str
    score: float
    """The geometric evidence: about 1 for each good inlier, and 0 if it was not verified."""


@dataclass(frozen=True)
class Result:
    place: str | None
    """The name, or None."""
    reason: Reason
    confidence: float = 0.0
    """From 0 to 1: how sure it is that the first candidate is right."""
    candidates: list[Candidate] = field(default_factory=list)
    """Best first, and filled even when `place` is None."""
    shortlist: list[str] = field(default_factory=list)
    """The leading places, as ranked before verification."""
    timings_ms: dict[str, float] = field(default_factory=dict, compare=False)
    """Each stage, and "total": from pixels in to result out, so without decoding."""
    cut: list[str] = field(default_factory=list)
    """What the budget took away: any of "resolution", "keypoints" and "places"."""
    keypoints: int = 0
    """How many were described."""
    inliers: int = 0
    """How many of them agree with the first candidate."""
    outline: list[Point] | None = None
    """The corners of the named place's matched photo, in the upright picture's pixels."""
    info: dict[str, Any] = field(default_factory=dict)
    """The named place's place.toml."""
    mirrored: bool = False
    """The named place is seen as in a mirror, as some front cameras show it."""
    inlier_points: NDArray[np.float64] = field(
        default_factory=lambda: np.empty((0, 2)), compare=False, repr=False
    )
    """(inliers, 2), in the upright picture's pixels."""

    def to_dict(self) -> dict[str, Any]:
        """Every field but `inlier_points`, ready for JSON."""
        values = asdict(self)
        del values["inlier_points"]
        return values


@dataclass(frozen=True)
class Learned:
    """What teaching found. The place is stored whatever this says."""

    place: str
    photos: int
    """That it has been taught, counting earlier ones."""
    quality: int
    """The score of a careless view of the new photos, as `inspect` lists it for trained places."""
    plain: bool
    """That is too little: they lack texture."""
    alike: list[str]
    """Places that it can be confused with."""
    twins: list[str]
    """Those of them that it cannot be told from, so that neither is named."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
