"""Accuracy, strangers and size on sets of photos."""

import math
import shutil
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from placeprint.commands.options import PATH
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench import accuracy as scoring
from placeprint_bench.accuracy import Labelled, Outcome, percent, score_photos, summarize
from placeprint_bench.measurements.processes import run_placeprint
from placeprint_export.exporting import export_model
from placeprint_trainer.options import Options
from placeprint_trainer.parallel import Workers
from placeprint_trainer.training import train

_HEADINGS = ("Model", "Top 10%", "Top-1", "Named", "Wrong", "Strangers named", "Mean ms", "Size")


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.argument("names", nargs=-1)
@click.option("--seed", default=0, help="Of the training.")
@click.option("--lean", is_flag=True, help="Also at 20 kB a place plus 150 kB.")
def accuracy(photos: Path, work: Path, names: Sequence[str], seed: int, lean: bool) -> None:
    """Train the sets NAMES under PHOTOS, or all, into WORK, and test them.

    A set's strangers are in its own folder `unknown`, or else in that of PHOTOS.
    """
    sets = [photos / name for name in names] or sorted(photos.glob("*/"))
    rows, outcomes = [], []
    for folder in (folder for folder in sets if (folder / "test").is_dir()):
        run, model = work / folder.name, work / f"{folder.name}.places"
        run_placeprint("train", folder / "train", "-o", run, "--fresh", "--seed", str(seed))
        count = len(export_model(run, model).places)
        sizes = {"": model}
        if lean:
            sizes[", lean"] = model.with_suffix(".lean.places")
            export_model(run, sizes[", lean"], 150_000 + 20_000 * count)
        for label, path in sizes.items():
            for row, found in _rows(folder, label, path):
                rows.append(row)
                outcomes += [] if label else found
    say_table(_HEADINGS, rows)
    say()
    say_table(scoring.CONFIDENCE_HEADINGS, scoring.confidence_rows(outcomes))


def _rows(folder: Path, label: str, model: Path) -> Iterator[tuple[tuple[str, ...], list[Outcome]]]:
    recognizer = Recognizer(model, math.inf)
    unknown = next((f for f in (folder / "unknown", folder.parent / "unknown") if f.is_dir()), None)
    for test in sorted(folder.glob("test*")):
        strangers = unknown if test.name == "test" else None
        found, _ = score_photos(
            recognizer, scoring.labelled_photos(test, strangers, recognizer.places)
        )
        own = summarize(found, len(recognizer.places))
        row = (
            folder.name + test.name.removeprefix("test") + label,
            *(percent(n, own.photos) for n in (own.shortlisted, own.top1, own.named_right)),
            f"{own.named_wrong} of {own.photos}",
            f"{own.unknown_named} of {own.unknown_photos}",
            f"{statistics.mean(o.result.timings_ms['total'] for o in found if o.place):.1f}",
            f"{model.stat().st_size / 1e6:.2f} MB",
        )
        yield row, found


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.argument("sizes", type=int, nargs=-1, required=True)
def few(photos: Path, work: Path, sizes: Sequence[int]) -> None:
    """Train on the set PHOTOS, SIZES places at a time, and show each model the whole set."""
    places, rows = list(files_by_place(photos / "train")), []
    frames = [Labelled(path, path.parent.name) for path in photos_in(photos / "test")]
    for size in sizes:
        outcomes = []
        for first in range(0, len(places), size):
            kept = places[first : first + size]
            with tempfile.TemporaryDirectory() as some:
                for place in kept:
                    shutil.copytree(photos / "train" / place, Path(some, place))
                train(Path(some), work / "few", Options(fresh=True), Workers())
            export_model(work / "few", work / "few.places")
            shown = (Labelled(path, place if place in kept else None) for path, place in frames)
            outcomes += score_photos(Recognizer(work / "few.places", math.inf), shown)[0]
        own = summarize(outcomes, size)
        named = f"{own.named_right} of {own.photos}", f"{own.unknown_named} of {own.unknown_photos}"
        rows.append((size, *named, own.named_wrong))
    say_table(("Places in a model", "Own named", "Others named", "Wrong"), rows)
