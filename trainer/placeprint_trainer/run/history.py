"""What a run notes for the next training, so that it can take over what has not changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

CHANGED = -1
"""In place of the number of a place that has changed or gone."""


class Findings(NamedTuple):
    """Of one place's calibration. The first three are those of a `SelfTest`."""

    quality: float
    alike: list[int]
    twins: list[int]
    mirrored: float
    """The evidence that it gathered from its photos' mirror images."""
    rivals: list[tuple[int, float]]
    """The most similar other places, and the evidence that each gathered from its photos."""

    def others(self) -> set[int]:
        return {*self.alike, *self.twins, *(other for other, _ in self.rivals)}

    def renumbered(self, numbers: Mapping[int, int]) -> "Findings":
        return self._replace(
            alike=[numbers.get(other, CHANGED) for other in self.alike],
            twins=[numbers.get(other, CHANGED) for other in self.twins],
            rivals=[(numbers.get(other, CHANGED), evidence) for other, evidence in self.rivals],
        )


@dataclass(frozen=True)
class History:
    recipe: str
    """A digest of the version, the settings and the options."""
    fitted: dict[str, list[str]]
    """Each place's photos, as digests, at the last fresh training."""
    studies: list[str]
    """For each place, its key in the place cache."""
    findings: list[Findings]


def decode_history(values: dict[str, Any]) -> History:
    return History(**values | {"findings": [Findings(*row) for row in values["findings"]]})
