"""The constants that a model carries to the device."""

import math
from dataclasses import dataclass, fields
from typing import TypeAlias

Curve: TypeAlias = tuple[tuple[float, float], ...]
"""Points (x, y) with x rising, joined by straight lines and level beyond the ends."""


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
    quick_keypoints: int = 400
    """Described in the first pass, which settles most frames of a known place."""
    quick_places: int = 3
    """Verified in the first pass."""
    deep_keypoints: int = 1200
    """Described for a frame that the first pass leaves in doubt."""
    deep_places: int = 16
    """Screened for such a frame. As many as in the first pass are then verified in full."""
    margin: int = 20
    """How near a kd-tree's cut, in steps of a projected value, a query visits both sides."""
    screening_margin: int = 6
    """The same while screening, which only has to find the few places worth a full look."""
    assignments: int = 2
    """Words that each of a frame's keypoints joins, so that one near a border finds its twin."""
    tree_weight: float = 0.0
    """What one vote of the trees adds to a signature's likeness. Fitted in training."""
    close_share: float = 0.7
    """A place with this share of the winner's shortlist score is a close runner-up."""
    clear_lead: float = 0.4
    """A first or shortened pass names a place only if no rival has this share of its evidence."""
    threshold: float = 6.0
    """The evidence that earns a confidence of 0.9. Calibrated in training, from this floor up."""
    evidence_curve: Curve = ((0.0, 0.0), (3.0, 0.05), (6.0, 0.9), (24.0, 1.0))
    """Confidence by evidence. Calibrated in training."""
    lead_curve: Curve = ((0.3, 1.0), (0.75, 0.9), (0.9, 0.5), (1.0, 0.0))
    """The most confidence there can be, by the nearest rival's share of the evidence."""
    min_confidence: float = 0.9
    """The confidence from which a place is named, unless the caller gives another."""
    budget_ms: float = 100.0
    """The deadline for one frame, unless the caller gives another: ten frames a second."""

    def check(self) -> None:
        """Raise ValueError unless every value has its type and lies where the runtime is safe."""
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.type is Curve:
                valid = _is_curve(value)
            else:
                low, high = _RANGES.get(setting.name, (0, 1e9))
                valid = type(value) in (int, setting.type) and low <= value <= high
            if not valid:
                raise ValueError(f"the setting {setting.name} is out of range")


_RANGES = {
    "side": (32, 2048),
    "enlargement": (1, 8),
    "least_keypoints": (1, 4096),
    "quick_keypoints": (1, 4096),
    "quick_places": (1, 256),
    "deep_keypoints": (1, 4096),
    "deep_places": (1, 256),
    "margin": (0, 256),
    "screening_margin": (0, 256),
    "assignments": (1, 8),
    "min_confidence": (0, 1),
}


def _is_curve(curve: Curve) -> bool:
    xs = [x for x, _ in curve]
    in_range = all(math.isfinite(x) and 0 <= y <= 1 for x, y in curve)
    return 0 < len(curve) <= 64 and in_range and xs == sorted(set(xs))
