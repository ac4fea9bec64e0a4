"""The budget on hard frames, start-up, memory over a long run, and two threads."""

import math
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import cv2
import numpy as np

from placeprint.commands.options import (
    PATH,
)
from placeprint.recognizer import Recognizer
from placeprint.terminal import say_table
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.benchmark import sweep_budgets
from placeprint_bench.cold_start import BARE, measure_cold_start, timed_process
from placeprint_bench.latency import QUERIES, Query, contender_of, decode_queries, run_stream

_LONG_RUN = 20_000
_STARTS = 21
_BUDGETS, _TIMED = (2, 5, 10, 100), 2000


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
def stress(model: Path, photos: Path) -> None:
    """With MODEL on the labelled PHOTOS. Linux only."""
    recognizer = Recognizer(model, math.inf)
    labelled = labelled_photos(photos, None, recognizer.places)
    queries, _ = decode_queries(labelled)
    rows = [
        *_budgets(recognizer, queries),
        *_starts(model, labelled[0].path, queries[0]),
        *_long_run(recognizer, queries),
    ]
    say_table(("Figure", "Value"), rows)


def _budgets(recognizer: Recognizer, queries: list[Query]) -> Iterator[tuple[str, str]]:
    hard_ones = [Query(None, np.invert(q.pixels[::-1]), 0) for q in queries]
    rows = sweep_budgets(recognizer, queries, QUERIES, (0.5, 1, 2))
    for row in rows:
        within = 1 - row["deadline_misses"] / row["queries"]
        yield (
            f"{row['share_of_median']:g}× the median ({row['budget_ms']:.2f} ms)",
            f"{within:.1%} within, top-1 {row['top1']:.1%}, named {row['named_right']:.1%}, wrong "
            f"{row['named_wrong']:.1%}",
        )
    for budget in _BUDGETS:
        timed = run_stream(contender_of(recognizer, budget), [*queries, *hard_ones], _TIMED, budget)
        late = timed.summary()["deadline_misses"]
        yield f"{budget} ms, half of the frames hard", f"{late} of {_TIMED:,} late"
    budget, large = rows[-1]["budget_ms"], np.asarray(cv2.resize(queries[0].pixels, (4000, 3000)))
    colour = np.dstack([large] * 3)
    hard = {
        "Dense noise": np.random.default_rng(0).integers(0, 256, (480, 640), np.uint8),
        "Checkerboard of 4 pixels": (255 * ((np.indices((480, 640)) // 4).sum(0) % 2)).astype(
            np.uint8
        ),
        "12 megapixels, grey": large,
        "12 megapixels, RGB": colour,
        "12 megapixels, RGB, transposed": colour.swapaxes(0, 1).copy().swapaxes(0, 1),
    }
    for name, pixels in hard.items():
        stream = run_stream(
            contender_of(recognizer, budget), [Query(queries[0].place, pixels, 0)], 400, budget
        ).summary()
        yield (
            f"{name}, 2× the median",
            f"{1 - stream['deadline_misses'] / 400:.1%} within, named {stream['named_right']:.1%}",
        )


def _starts(model: Path, photo: Path, query: Query) -> Iterator[tuple[str, str]]:
    cold = measure_cold_start(model, query.pixels, _STARTS)
    yield (
        "Start to first answer, Python",
        f"{cold.ms:.0f} ms, {cold.ms / cold.bare_import_ms:.2f}× the bare import",
    )
    yield "Peak memory of that process", f"{cold.peak_memory_mb:.0f} MB"
    program = shutil.which("placeprint", path=Path(sys.executable).parent) or "placeprint"
    commands = [program, "recognize", str(model), str(photo)], [sys.executable, "-c", BARE]
    times = [[timed_process(command)[0] for command in commands] for _ in range(_STARTS)]
    own, bare = np.median(times, axis=0)
    yield "Start to first answer, command line", f"{own:.0f} ms, {own / bare:.2f}× the bare import"


def _long_run(recognizer: Recognizer, queries: list[Query]) -> Iterator[tuple[str, str]]:
    def run(frames: int) -> None:
        for turn in range(frames):
            recognizer.recognize(queries[turn % len(queries)].pixels)

    def resident_kb() -> int:
        return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0])

    run(len(queries))
    before = resident_kb()
    run(_LONG_RUN)
    yield f"Memory growth over {_LONG_RUN:,} frames", f"{resident_kb() - before} kB"

    def rate(threads: int) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(run, [300] * threads))
        return 300 * threads / (time.perf_counter() - start)

    yield (
        "Frames with two threads",
        f"{statistics.median(rate(2) / rate(1) for _ in range(7)):.2f}× those with one",
    )
