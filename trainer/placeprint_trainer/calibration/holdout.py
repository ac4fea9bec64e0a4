"""Testing the fresh model on the files that were kept back from it."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from placeprint.file_kinds import is_video
from placeprint.frames import as_frame
from placeprint.matcher import Voter
from placeprint.model import Model
from placeprint.pipeline import Pipeline
from placeprint_trainer.parallel import Workers
from placeprint_trainer.photos.intake import Place
from placeprint_trainer.photos.stills import read_stills


class HeldBack(NamedTuple):
    """Counts of photos, with each still of a video as one."""

    photos: int
    top1: int
    named_right: int
    named_wrong: int


def try_held_back(
    model: Model, voter: Voter, places: Sequence[Place], workers: Workers
) -> HeldBack:
    pipeline, settings = Pipeline(model, voter), model.settings

    def attempt(job: tuple[str, Path]) -> list[tuple[bool, bool, bool]]:
        name, path = job
        pictures = read_stills(path, settings.side) if is_video(path) else [path]
        frames = (as_frame(picture, settings.side) for picture in pictures)
        results = (pipeline.run(frame, 0, math.inf, settings.min_confidence) for frame in frames)
        return [
            (
                [c.place for c in r.candidates[:1]] == [name],
                r.place == name,
                r.place not in (name, None),
            )
            for r in results
        ]

    jobs = [(place.name, file.path) for place in places for file in place.held_back]
    rows = [row for rows in workers.map("Testing held-back files", attempt, jobs) for row in rows]
    return HeldBack(len(rows), *(sum(row[i] for row in rows) for i in range(3)))
