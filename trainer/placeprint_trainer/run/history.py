"""What a run notes for the next training, so that it can take over what has not changed."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

CHANGED = -1
"""Stands for the number of a place that has changed or gone."""


class Findings(NamedTuple):
    """What calibration found for one place. The first three fields are a `SelfTest`'s."""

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
    cache_keys: list[str]
    """For each place, its key in the place cache."""
    findings: list[Findings]


def decode_history(values: dict[str, Any]) -> History | None:
    """None if there is none, or if it has other fields. The run is whole without it."""
    if values.keys() != {field.name for field in fields(History)}:
        return None
    findings = [Findings(*row) for row in values["findings"]]
    return History(values["recipe"], values["fitted"], values["cache_keys"], findings)
