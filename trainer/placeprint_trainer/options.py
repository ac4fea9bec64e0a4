"""The choices that a user has in training."""

from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral
from pathlib import Path

from placeprint.errors import OptionError


class Selection(StrEnum):
    PAGERANK = "pagerank"
    PAGERANK_PLACE = "pagerank-place"
    BOOSTED = "boosted"
    RANDOM = "random"


class Ranking(StrEnum):
    FUSED = "fused"
    TREES = "trees"


@dataclass(frozen=True)
class Options:
    seed: int = 0
    """The same photos and seed give the same fresh model, on any number of cores."""
    holdout: float = 0.0
    """The share of files to keep back and test on."""
    select: Selection = Selection.PAGERANK
    shortlist: Ranking = Ranking.FUSED
    gps: bool = False
    """Locate places by their photos. The model then tells whoever has it where they were taken."""
    taught: tuple[Path, ...] = ()
    """Files of places that devices were taught."""
    route: bool = False
    """The places are stops along a path, in the order of their names."""
    fresh: bool = False
    """Fit everything anew, and take over nothing from the last run but the photos' keypoints."""

    def __post_init__(self) -> None:
        if not (isinstance(self.seed, Integral) and 0 <= self.seed < 1 << 64):
            raise OptionError(f"The seed is {self.seed}. Give a whole number from 0 to 2^64 - 1.")
        if not 0 <= self.holdout < 1:
            raise OptionError(f"The holdout is {self.holdout}. Give a share below 1, such as 0.2.")
