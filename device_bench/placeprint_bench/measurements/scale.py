"""Time, memory and accuracy as the synthetic town grows."""

import math
import statistics
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
)
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.cold_start import measure_cold_start
from placeprint_bench.latency import Stream, contender_of, decode_queries
from placeprint_bench.measurements.processes import train_and_export
from placeprint_bench.town import write_town

_TESTED, _VIEWS, _STRANGERS, _ROUNDS = 100, 3, 200, 4


@click.command()
@click.argument("work", type=PATH)
@click.argument("sizes", type=int, nargs=-1, required=True)
def scale(work: Path, sizes: tuple[int, ...]) -> None:
    """Draw, train and time a town of each size in WORK. What is already there is reused."""
    for size in sizes:
        town = work / str(size)
        if not (town / "town.places").exists():
            if not (town / "unknown").exists():
                write_town(town, size, _VIEWS, _STRANGERS, _TESTED)
            cost = train_and_export(town / "train", town / "run", town / "town.places")
            say(
                f"{size:,} places: "
                f"trained and exported in {cost.seconds:.0f} s and {cost.peak_gb:.1f} GB"
            )

    models = [work / str(size) / "town.places" for size in sizes]
    recognizers = [Recognizer(model) for model in models]
    frames = [
        decode_queries(
            labelled_photos(model.parent / "test", model.parent / "unknown", recognizer.places)
        )[0]
        for model, recognizer in zip(models, recognizers, strict=True)
    ]
    # The sizes take turns, a few frames each, so that a slow spell of the machine hits them all.
    known, strangers = [Stream() for _ in sizes], [Stream() for _ in sizes]
    for turn in range(_ROUNDS * 50):
        for i, recognizer in enumerate(recognizers):
            for query in frames[i][turn % 50 :: 50]:
                (strangers if query.place is None else known)[i].ask(
                    contender_of(recognizer, math.inf), query
                )

    rows = []
    for i, model in enumerate(models):
        figures, median, cold = (
            known[i].summary(),
            statistics.median(known[i].ms),
            measure_cold_start(model, frames[i][0].pixels),
        )
        shares = (
            figures["top1"],
            figures["named_right"],
            figures["named_wrong"],
            strangers[i].summary()["unknown_named"],
        )
        rows.append(
            (
                f"{sizes[i]:,}",
                f"{median:.2f}",
                f"{median / statistics.median(known[0].ms):.2f}×",
                *(f"{share:.1%}" for share in shares),
                f"{model.stat().st_size / 1e6:.1f}",
                f"{cold.ms:.0f}",
                f"{cold.peak_memory_mb:.0f}",
            )
        )
    say_table(
        (
            "Places",
            "Median ms",
            "Ratio",
            "Top-1",
            "Named",
            "Wrong",
            "Strangers named",
            "File MB",
            "Start ms",
            "Memory MB",
        ),
        rows,
    )
