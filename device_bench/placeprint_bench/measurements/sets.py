"""Accuracy, strangers and size on the photo sets."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
)
from placeprint.folders import files_by_place, photos_in
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench.accuracy import Counts, Labelled, percent, score_photos, summarize
from placeprint_bench.measurements.processes import run_placeprint, train_and_export

_HEADINGS = (
    "Model",
    "Top 10%",
    "Top-1",
    "Named",
    "Wrong",
    "Strangers named",
    "kB a place",
    "Training",
)
_OTHERS_PER_SET = 80


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.option(
    "--variants/--no-variants", default=True, help="Also small, random, half and one-place models."
)
def accuracy(photos: Path, work: Path, variants: bool) -> None:
    """Train each set under PHOTOS into WORK, and test it. PHOTOS/unknown holds strangers."""
    sets = sorted(folder for folder in photos.iterdir() if (folder / "train").is_dir())
    for folder in sets:
        others = [
            path
            for other in sets
            if other != folder
            for path in _spread(photos_in(other / "train"))
        ]
        strangers = {"unknown": photos_in(photos / "unknown"), "other sets": others}
        say_table(_HEADINGS, list(_rows(folder, work / folder.name, strangers, variants)))
        say()


def _rows(
    folder: Path, work: Path, strangers: dict[str, list[Path]], variants: bool
) -> Iterator[tuple[str, ...]]:
    name, run, places = folder.name, work / "run", files_by_place(folder / "train")
    small = f"{100 + 6 * len(places)}kB"
    cost = train_and_export(folder / "train", run, work / "default.places")
    yield _row(
        name,
        work / "default.places",
        folder / "test",
        strangers,
        f"{cost.seconds:.0f} s, {cost.peak_gb:.1f} GB",
    )
    for further in sorted(folder.glob("test-*")):
        yield _row(f"{name}, {further.name}", work / "default.places", further, {})
    if not variants:
        return
    run_placeprint("export", run, "-o", work / "small.places", "--max-size", small)
    yield _row(f"{name}, {small}", work / "small.places", folder / "test", strangers)

    run_placeprint("train", folder / "train", "-o", run, "--select", "random")
    run_placeprint("export", run, "-o", work / "random.places", "--max-size", small)
    yield _row(f"{name}, {small}, random", work / "random.places", folder / "test", {})

    for label, kept in ("half", list(places)[::2]), ("one", list(places)[:1]):
        (work / label).mkdir(exist_ok=True)
        for place in kept:
            if not (work / label / place).exists():
                (work / label / place).symlink_to((folder / "train" / place).resolve())
        train_and_export(work / label, run, work / f"{label}.places")
        rest = [
            p
            for place, files in files_by_place(folder / "test").items()
            if place not in kept
            for p in files
        ]
        shown = {"the other places": rest} if label == "half" else strangers
        yield _row(
            f"{name}, {label} of the places", work / f"{label}.places", folder / "test", shown
        )


def _row(
    label: str, model: Path, test: Path, strangers: dict[str, list[Path]], cost: str = ""
) -> tuple[str, ...]:
    recognizer = Recognizer(model, math.inf)
    names = recognizer.places

    def count(photos: Sequence[Labelled]) -> Counts:
        return summarize(score_photos(recognizer, photos)[0], len(names))

    known = count(
        [
            Labelled(p, place)
            for place, files in files_by_place(test).items()
            if place in names
            for p in files
        ]
    )
    shares = (
        percent(n, known.photos)
        for n in (known.shortlisted, known.top1, known.named_right, known.named_wrong)
    )
    named = (
        f"{count([Labelled(p, None) for p in paths]).unknown_named}/{len(paths)} {kind}"
        for kind, paths in strangers.items()
    )
    each = (model.stat().st_size - 150_000) / len(names) / 1000
    return (label, *shares, ", ".join(named), f"{each:.1f}" if cost else "", cost)


def _spread(paths: list[Path]) -> list[Path]:
    return paths[:: max(1, len(paths) // _OTHERS_PER_SET)][:_OTHERS_PER_SET]
