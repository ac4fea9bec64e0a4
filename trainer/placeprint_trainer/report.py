"""What training found that a person can act on."""

import collections
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from placeprint.narrowing import as_location
from placeprint.terminal import counted
from placeprint_trainer.calibration.holdout import HeldBack
from placeprint_trainer.engine import WEAK_SCORE
from placeprint_trainer.photos.intake import Intake
from placeprint_trainer.run.contents import Run

_MOSTLY_SHARED = 0.3
_LISTED = 8


@dataclass(frozen=True)
class Report:
    places: int
    files: int
    extracted: int
    """Files whose keypoints were not in the cache."""
    kept: int
    """Places that were taken over from the last training. A fresh one has none."""
    skipped: list[str]
    plain: list[str]
    """Places with too little texture of their own."""
    alike: list[tuple[str, str]]
    twins: list[tuple[str, str]]
    """Pairs that a frame of either leaves ambiguous."""
    filed_twice: list[list[Path]]
    shared: list[str]
    """Places much of which also shows in other places."""
    single: list[str]
    """Places with one photo."""
    loose: list[str]
    """Places that are one picture beside the folders of others."""
    held_back: HeldBack | None
    taught: list[str]
    """Places that have views from a device."""
    located: list[str]
    """Places whose location the model holds."""
    notes: list[str]
    """All that was said on the way: files left out, and why."""

    def to_dict(self) -> dict[str, Any]:
        """As JSON has it."""
        values = vars(self) | {"held_back": self.held_back and self.held_back._asdict()}
        plain: dict[str, Any] = json.loads(json.dumps(values, default=str))
        return plain

    def lines(self) -> Iterator[str]:
        yield (
            f"Trained on {counted(self.files, 'file')} of {counted(self.places, 'place')} "
            f"({self.extracted:,} new or changed)."
        )
        if self.kept:
            yield (
                f"Kept what was learned of {counted(self.kept, 'unchanged place')}. "
                "To fit everything anew, add --fresh."
            )
        if self.taught:
            yield f"Took in what was taught of {counted(len(self.taught), 'place')}."
        if self.located:
            yield (
                f"The model will hold the location of {counted(len(self.located), 'place')}, "
                "for anyone who has it to read."
            )
        if self.skipped:
            yield (
                f"Skipped {counted(len(self.skipped), 'file')} that could not be read, named above."
            )
        yield from _section(
            "Each of these pictures lies beside the folders, so it is a place of its own. "
            "If it shows another place, move it into that one's folder:",
            self.loose,
        )
        yield from _section(
            "Too little texture. Photograph these again, closer, sharp and well lit, with detail "
            "such as lettering or ornament in view:",
            self.plain,
        )
        yield from _section(
            "One photo filed under two places. Keep it under the right one only:",
            [" and ".join(map(str, paths)) for paths in self.filed_twice],
        )
        yield from _section(
            "These cannot be told apart, so neither is named. "
            "If they are one place, merge their folders; if not, photograph what differs:",
            [f"{a} and {b}" for a, b in self.twins],
        )
        yield from _section(
            "These look alike. "
            "If they are one place, merge their folders; if not, photograph what tells them apart:",
            [f"{a} and {b}" for a, b in self.alike],
        )
        yield from _section(
            "Much of these shows in other places too, such as a sign or a case, and counts for "
            "little. If one is missed, photograph its own part closer:",
            self.shared,
        )
        if self.single:
            yield (
                f"Only one photo for {counted(len(self.single), 'place')}. "
                "Another, from the side or in other light, would help."
            )
        if not (self.plain or self.filed_twice or self.alike or self.twins or self.shared):
            yield "No place is short of texture, and no two look alike."
        if (held := self.held_back) is not None and held.photos:
            top1, right, wrong = (f"{100 * count / held.photos:.1f}%" for count in held[1:])
            yield (
                f"Accuracy on {counted(held.photos, 'held-back photo')}: "
                f"top-1 {top1}, named right {right}, named wrong {wrong}."
            )
            yield "Train again without --holdout to use those photos too."
        elif held is not None:
            yield "Too few files to hold any back. Add photos, or raise --holdout."


def _section(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield heading
        yield from (f"  {item}" for item in items[:_LISTED])
    if len(items) > _LISTED:
        yield f"  and {len(items) - _LISTED:,} more"


def build_report(
    run: Run,
    intake: Intake,
    kept: int,
    alike: Sequence[tuple[int, int]],
    shared: Sequence[float],
    held_back: HeldBack | None,
    notes: Sequence[str],
) -> Report:
    names, threshold = [place.name for place in run.places], run.settings.threshold
    paths = collections.defaultdict(list)
    for place in intake.places:
        for file in (*place.files, *place.held_back):
            paths[file.digest].append(file.path)
    weakest = sorted(run.places, key=lambda place: place.quality)
    return Report(
        places=len(names),
        files=sum(len(place.files) for place in intake.places),
        extracted=len(intake.extracted),
        kept=kept,
        skipped=sorted(intake.skipped.values()),
        plain=[place.name for place in weakest if place.quality < WEAK_SCORE * threshold],
        alike=[(names[a], names[b]) for a, b in alike if (a, b) not in run.twins],
        twins=[(names[a], names[b]) for a, b in run.twins],
        filed_twice=[copies for copies in paths.values() if len(copies) > 1],
        shared=[name for name, share in zip(names, shared, strict=True) if share > _MOSTLY_SHARED],
        single=[place.name for place in intake.places if place.photo_count == 1],
        loose=intake.loose,
        held_back=held_back,
        taught=[place.name for place in intake.places if place.taught],
        located=[place.name for place in run.places if as_location(place.info.get("location"))],
        notes=sorted(notes),
    )
