"""What the verdicts of `placeprint guide` are worth, and the fit of their limits."""

import collections
import contextlib
import itertools
import math
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from placeprint.commands.options import PATH
from placeprint.pictures.folders import photos_in
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench.accuracy import labelled_photos, score_photos
from placeprint_export.guide.training import MODEL, train_if_changed
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.folder import CACHE_FOLDER, claim
from placeprint_trainer.verdicts.weaknesses import (
    LIMITS,
    Limits,
    Measures,
    look_alikes,
    weaknesses,
)

_WORTH_A_VISIT = 0.25
"""A warning counts as useful if at least this share of the place's photos is missed."""
_GRID = (10, 15, 20, 30, 40), (10, 12, 16, 24, 32), (16, 20, 24, 32, 48)
"""Each row starts at the least count that is more than chance gives."""
_TRIED = [Limits(*values) for values in itertools.product(*_GRID)]
_HEADINGS = ("Set", "Limits", "Flagged", "Their photos missed", "The others'", "Ratio")


class Place(NamedTuple):
    set: str
    measures: Measures
    photos: int
    missed: int


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.option("--unrelated", is_flag=True, help="Also train each set with one more place.")
def verdicts(photos: Path, work: Path, unrelated: bool) -> None:
    """Judge each set under PHOTOS with limits that were fitted on the others.

    Trainings are kept in WORK. After a change to the engine or the trainer, give a new one.
    """
    sets = [folder for folder in sorted(photos.glob("*/")) if (folder / "test").is_dir()]
    places = [place for folder in sets for place in _tested(folder, work / folder.name)]
    rows, judged = [], {}
    for name in (folder.name for folder in sets):
        limits = _fit([place for place in places if place.set != name])
        judged[name] = [(p, bool(weaknesses(p.measures, limits))) for p in places if p.set == name]
        rows.append((name, " ".join(map(str, limits)), *_figures(judged[name])))
    rows.append(("All", "", *_figures([pair for own in judged.values() for pair in own])))
    say_table(_HEADINGS, rows, text_columns=2)
    say()
    for name in judged:
        rest = [pair for other, own in judged.items() if other != name for pair in own]
        say(f"The ratio without {name}: {_figures(rest)[-1]}")
    say(f"Fitted on all sets: {_fit(places)}. In use: {LIMITS}.")
    for folder in sets if unrelated else ():
        changed = _changed_by(photos_in(photos / "unknown")[0], folder, work / folder.name)
        say(f"{folder.name}: an unrelated place changed {changed} verdicts.")


def _measures(photos: Path, run: Path) -> dict[str, Measures]:
    trained = train_if_changed(photos, run, lambda: contextlib.nullcontext(Workers()), fresh=False)
    return {place: exhibit.measures for place, exhibit in trained.exhibits.items()}


def _tested(folder: Path, run: Path) -> list[Place]:
    """A photo is missed if it does not get its place's name."""
    measures, recognizer = _measures(folder / "train", run), Recognizer(run / MODEL, math.inf)
    tests = (labelled_photos(test, None, recognizer.places) for test in folder.glob("test*"))
    outcomes = score_photos(recognizer, itertools.chain(*tests))[0]
    shown = collections.Counter(o.place for o in outcomes)
    missed = collections.Counter(o.place for o in outcomes if o.result.place != o.place)
    return [Place(folder.name, own, shown[p], missed[p]) for p, own in measures.items() if shown[p]]


def _fit(places: Sequence[Place]) -> Limits:
    def gain(limits: Limits) -> float:
        flagged = (place for place in places if weaknesses(place.measures, limits))
        return sum(place.missed / place.photos - _WORTH_A_VISIT for place in flagged)

    return max(_TRIED, key=gain)


def _figures(judged: Sequence[tuple[Place, bool]]) -> tuple[str, ...]:
    groups = [[place for place, flag in judged if flag is wanted] for wanted in (True, False)]
    counts = [(sum(p.missed for p in own), sum(p.photos for p in own)) for own in groups]
    (missed, shown), (others_missed, others_shown) = counts
    ratio = (
        f"{missed * others_shown / (shown * others_missed):.1f}" if shown * others_missed else ""
    )
    return f"{len(groups[0])} of {len(judged)}", *(f"{a} of {b}" for a, b in counts), ratio


def _changed_by(stranger: Path, folder: Path, run: Path) -> int:
    """In a new run folder, so that no earlier verdict is taken over."""
    with tempfile.TemporaryDirectory() as scratch:
        photos, fresh = (
            shutil.copytree(folder / "train", Path(scratch, "photos")),
            Path(scratch, "run"),
        )
        photos.chmod(0o700)
        shutil.copy(stranger, photos)
        with claim(fresh):
            shutil.copytree(run / CACHE_FOLDER, fresh / CACHE_FOLDER)
        before, after = _measures(folder / "train", run), _measures(photos, fresh)
    return sum(
        (weaknesses(own), look_alikes(own)) != (weaknesses(after[p]), look_alikes(after[p]))
        for p, own in before.items()
    )
