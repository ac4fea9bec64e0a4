"""What a recognizer answers."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from placeprint.matches import Match, Point, Pose, Spot

Reason: TypeAlias = Literal["matched", "unknown", "ambiguous", "too_few_keypoints", "out_of_time"]


@dataclass(frozen=True)
class Candidate:
    place: str
    score: float
    """Rises with its probability, and is the model's `threshold` at 0.9. 0 if not verified."""


@dataclass(frozen=True)
class Result:
    place: str | None
    """The name, or None."""
    reason: Reason
    confidence: float = 0.0
    """From 0 to 1: the probability that the first candidate is right."""
    candidates: list[Candidate] = field(default_factory=list)
    """Best first, and filled even when `place` is None."""
    shortlist: list[str] = field(default_factory=list)
    """The leading places, as ranked before verification."""
    timings_ms: dict[str, float] = field(default_factory=dict, compare=False)
    """Each stage, and "total": from pixels in to result out, so without decoding."""
    cut: list[str] = field(default_factory=list)
    """What was reduced to meet the budget: any of "resolution", "keypoints" and "places"."""
    keypoints: int = 0
    """How many keypoints were described in the frame."""
    inliers: int = 0
    """How many of them agree with the first candidate."""
    outline: list[Point] | None = None
    """The outer corners of `photo`, clockwise from its top left, in the upright picture."""
    info: dict[str, Any] = field(default_factory=dict)
    """The named place's place.toml."""
    mirrored: bool = False
    """The named place is seen as in a mirror, as some front cameras show it."""
    inlier_points: NDArray[np.float64] = field(
        default_factory=lambda: np.empty((0, 2)), compare=False, repr=False
    )
    """(inliers, 2), in the upright picture's pixels."""
    photo: str | None = None
    """The trained or taught photo that the outline belongs to, by its name."""
    homography: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)
    """(3, 3): from that photo's own upright pixels to the picture's."""
    spots: list[Spot] = field(default_factory=list)
    """Those of the named place that lie in the picture."""
    pose: Pose | None = None
    """If the place has a width, and the recognizer a camera."""
    matches: list[Match] = field(default_factory=list, repr=False)
    """Every place that the picture shows, with `place` first."""

    def to_dict(self) -> dict[str, Any]:
        """Every field but `inlier_points`, ready for JSON."""
        values = asdict(replace(self, inlier_points=np.empty(0)), dict_factory=_with_lists)
        del values["inlier_points"]
        return values


@dataclass(frozen=True)
class Learned:
    """What teaching found. The place is stored whatever this says."""

    place: str
    photos: int
    """How many photos it has been taught, including earlier lessons."""
    quality: int
    """Its score in off-centre, tilted synthetic views of the new photos, as `inspect` lists it for
    trained places."""
    plain: bool
    """Whether that score is too low, because the photos lack texture."""
    alike: list[str]
    """Places that it can be confused with."""
    twins: list[str]
    """Those of them that it cannot be told from, so that neither is named."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def _with_lists(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: own.tolist() if isinstance(own, np.ndarray) else own for name, own in fields}
