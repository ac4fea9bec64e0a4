"""Testing the fresh model on the files that were kept back from it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from placeprint.pictures.file_kinds import is_video
from placeprint.pictures.frames import as_frame
from placeprint_trainer.engine import Engine
from placeprint_trainer.parallel import Workers
from placeprint_trainer.photos.intake import Place
from placeprint_trainer.photos.stills import read_stills


class HeldBack(NamedTuple):
    """Counts of photos, with each still of a video as one."""

    photos: int
    top1: int
    named_right: int
    named_wrong: int


def try_held_back(engine: Engine, places: Sequence[Place], workers: Workers) -> HeldBack:
    side = engine.model.core.useful_side

    def attempt(job: tuple[str, Path]) -> list[tuple[bool, bool, bool]]:
        name, path = job
        pictures = [s.pixels for s in read_stills(path, side)] if is_video(path) else [path]
        frames = (as_frame(picture, side) for picture in pictures)
        results = map(engine.recognize, frames)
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
