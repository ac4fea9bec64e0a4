"""What training found that a person can act on."""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from placeprint.decision import Verdict
from placeprint.model import Model, core_parts
from placeprint.terminal import counted
from placeprint_trainer.calibration.chance import Trial
from placeprint_trainer.calibration.holdout import HeldBack
from placeprint_trainer.parallel import Workers
from placeprint_trainer.photos.intake import Intake, Place
from placeprint_trainer.run.contents import Run
from placeprint_trainer.views.cache import KeypointCache
from placeprint_trainer.views.keypoints import thread_workspace

_WEAK = 2.5
"""Times the threshold: a place whose own synthetic views gather less will miss real ones."""
_ALIKE = 2.5
"""Times the threshold: with this much from another place's photo, the two can be confused."""
_MOSTLY_SHARED = 0.3
_LISTED = 8


@dataclass(frozen=True)
class Report:
    places: int
    files: int
    extracted: int
    """Files whose keypoints were not in the cache."""
    skipped: list[str]
    plain: list[str]
    """Places with too little texture of their own."""
    alike: list[tuple[str, str]]
    filed_twice: list[list[Path]]
    shared: list[str]
    """Places much of which also shows in other places."""
    single: list[str]
    """Places with one photo."""
    held_back: HeldBack | None

    def lines(self) -> Iterator[str]:
        yield (
            f"Trained on {counted(self.files, 'file')} of {counted(self.places, 'place')} "
            f"({self.extracted:,} new or changed)."
        )
        if self.skipped:
            yield (
                f"Skipped {counted(len(self.skipped), 'file')} that could not be read, named above."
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
            "These look alike. "
            "If they are one place, merge their folders; if not, photograph what tells them apart:",
            [f"{a} and {b}" for a, b in self.alike],
        )
        yield from _section(
            "Much of these shows in other places too, such as a sign or a case, and is ignored. "
            "Photograph their own part closer:",
            self.shared,
        )
        if self.single:
            yield (
                f"Only one photo for {counted(len(self.single), 'place')}. "
                "Another, from the side or in other light, would help."
            )
        if not (self.plain or self.filed_twice or self.alike or self.shared):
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


def measure_quality(
    model: Model, places: Sequence[Place], cache: KeypointCache, workers: Workers
) -> list[int]:
    """For each place, the median evidence that a few of its synthetic views gather."""
    parts = core_parts(model)

    def measure(index: int) -> int:
        place, workspace, evidence = places[index], thread_workspace(), []
        photos = [photo for file in place.files[:6] for photo in cache.read(file, place.views)][:6]
        for photo in photos:
            for view in (photo.held_out, *photo.views[1 : 1 + max(1, 4 // len(photos))]):
                workspace.clear()
                workspace.load(
                    workspace.project(parts.projection, view.descriptors), view.poses, *photo.size
                )
                rows = workspace.verify(
                    parts.library, parts.background, [index], model.settings.margin
                )
                evidence.append(Verdict(*rows[0]).evidence)
        return round(float(np.median(evidence)))

    return workers.map("Checking places", measure, range(len(places)))


def build_report(
    run: Run,
    intake: Intake,
    trials: Sequence[Trial],
    shared: Sequence[float],
    held_back: HeldBack | None,
) -> Report:
    names, threshold = [place.name for place in run.places], run.settings.threshold
    paths = collections.defaultdict(list)
    for place in intake.places:
        for file in (*place.files, *place.held_back):
            paths[file.digest].append(file.path)
    pairs = sorted(
        (-evidence, min(trial.place, other), max(trial.place, other))
        for trial in trials
        for evidence, other in trial.others[:2]
        if evidence >= _ALIKE * threshold and trial.place >= 0
    )
    weakest = sorted(run.places, key=lambda place: place.quality)
    return Report(
        places=len(names),
        files=sum(len(place.files) for place in intake.places),
        extracted=len(intake.extracted),
        skipped=sorted(intake.skipped.values()),
        plain=[place.name for place in weakest if place.quality < _WEAK * threshold],
        alike=list(dict.fromkeys((names[a], names[b]) for _, a, b in pairs)),
        filed_twice=[copies for copies in paths.values() if len(copies) > 1],
        shared=[name for name, share in zip(names, shared, strict=True) if share > _MOSTLY_SHARED],
        single=[place.name for place in intake.places if place.photo_count == 1],
        held_back=held_back,
    )
