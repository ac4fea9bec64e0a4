"""`placeprint bench`"""

from pathlib import Path
from typing import Annotated

import typer

from placeprint.commands.options import Json, LiveBudget, ModelArgument
from placeprint.recognizer import Recognizer
from placeprint.terminal import progress_bars, say, say_json, say_table
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.benchmark import run_benchmark
from placeprint_bench.commands.options import LabelledPhotos, Report, Unknown, check_report_path
from placeprint_bench.latency import QUERIES
from placeprint_bench.latency_tables import benchmark_tables


def bench(
    model: ModelArgument,
    photos: LabelledPhotos,
    budget_ms: LiveBudget = None,
    peers: Annotated[
        Path | None,
        typer.Option(
            metavar="TRAINING_PHOTOS",
            readable=False,
            help="Also time OpenCV's SIFT and ORB, built from these.",
        ),
    ] = None,
    unknown: Unknown = None,
    queries: Annotated[
        int, typer.Option(metavar="N", min=1, help="Time at least this many frames.")
    ] = QUERIES,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Measure a model's latency on this device, with its accuracy beside it."""
    if report is not None:
        check_report_path(report)
        from placeprint_bench.latency_page import write_latency_page
    recognizer = Recognizer(model, budget_ms)
    labelled = labelled_photos(photos, unknown, recognizer.places)
    # Bars that redraw themselves would take the GIL in the middle of timed frames.
    with progress_bars(animated=False) as progress:
        benchmark = run_benchmark(
            model, recognizer, labelled, queries, peers, report is not None, progress
        )
    if as_json:
        say_json(benchmark.figures)
    for table in () if as_json else benchmark_tables(benchmark.figures):
        say()
        say_table((table.title, *table.headings[1:]), table.rows)
    if report is not None:
        write_latency_page(report, model.name, benchmark)
    if benchmark.figures["errors"]:
        raise typer.Exit(1)
