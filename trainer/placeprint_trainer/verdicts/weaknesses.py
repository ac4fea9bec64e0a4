"""From what was measured of a place's photos to what is weak about them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


@dataclass(frozen=True)
class Measures:
    """Each is a count of matching keypoints."""

    detail: float
    """Between its photos and careless synthetic views of them, as a mean."""
    overlap: int | None
    """Between the photo that is least like its others and the nearest of those, if it has any."""
    loner: str
    """The name of that photo's file."""
    shared: dict[str, int] = field(default_factory=dict)
    """Between its photos and those of other places, where that is more than chance gives."""


class Limits(NamedTuple):
    """`python -m placeprint_bench.measurements verdicts` fits them."""

    detail: int = 10
    overlap: int = 10
    shared: int = 16


LIMITS = Limits()


class Weakness(Enum):
    PLAIN = auto()
    ALIKE = auto()
    GAPS = auto()


def look_alikes(measures: Measures, limits: Limits = LIMITS) -> list[str]:
    """The most alike first."""
    alike = [place for place, count in measures.shared.items() if count >= limits.shared]
    return sorted(alike, key=lambda place: (-measures.shared[place], place))


def weaknesses(measures: Measures, limits: Limits = LIMITS) -> list[Weakness]:
    """The worst first. Photos without detail cannot be seen to overlap, so they have no gaps."""
    plain = measures.detail < limits.detail
    apart = measures.overlap is not None and measures.overlap < limits.overlap
    found = {
        Weakness.PLAIN: plain,
        Weakness.ALIKE: bool(look_alikes(measures, limits)),
        Weakness.GAPS: apart and not plain,
    }
    return [weakness for weakness, holds in found.items() if holds]
