"""`placeprint bench`"""

from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
    json_option,
    live_budget_option,
)
from placeprint.errors import OptionError
from placeprint.pictures.file_kinds import is_video
from placeprint.recognizer import Recognizer
from placeprint.terminal import progress_bars, say, say_json, say_table
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.benchmark import run_benchmark
from placeprint_bench.commands.options import check_report_path, report_option, unknown_option
from placeprint_bench.latency import QUERIES
from placeprint_bench.latency_tables import benchmark_tables


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
@live_budget_option
@click.option(
    "--peers",
    type=PATH,
    metavar="TRAINING_PHOTOS",
    help="Also time OpenCV's SIFT and ORB, built from these.",
)
@click.option(
    "--corners",
    type=PATH,
    metavar="CSV",
    help="With a video: the place's true corners in each frame.",
)
@unknown_option
@click.option(
    "--queries",
    type=click.IntRange(1),
    default=QUERIES,
    show_default=True,
    metavar="N",
    help="Time at least this many frames.",
)
@report_option
@json_option
def bench(
    model: Path,
    photos: Path,
    budget_ms: float | None,
    peers: Path | None,
    corners: Path | None,
    unknown: Path | None,
    queries: int,
    report: Path | None,
    as_json: bool,
) -> None:
    """Measure a model's latency on this device, with its accuracy beside it.

    PHOTOS holds new photos, in one folder for each place. Or it is a video, to time tracking
    against OpenCV's, which needs --peers.
    """
    if photos.is_file() and is_video(photos):
        if peers is None or unknown or report:
            raise OptionError("A video needs --peers, and takes neither --unknown nor --report.")
        from placeprint_bench.video_benchmark import bench_video, tracking_table

        figures = bench_video(Recognizer(model, budget_ms), photos, peers, corners)
        table = tracking_table(figures)
        return say_json(figures) if as_json else say_table(table.headings, table.rows)
    if corners is not None:
        raise OptionError("--corners goes with a video. Give one in the place of PHOTOS.")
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
        raise SystemExit(1)
