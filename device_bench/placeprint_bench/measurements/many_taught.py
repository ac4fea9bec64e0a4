"""The time, memory and disk space that many taught photos take. Linux only."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from placeprint.commands.options import PATH
from placeprint.pictures.folders import files_by_place
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench.measurements.processes import train_and_export

Lessons = list[tuple[str, Path]]


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.argument("sets", nargs=-1, required=True)
@click.option("--host", required=True, help="The set whose model is taught.")
@click.option("--count", default=1000, show_default=True, help="Photos to teach.")
def many_taught(photos: Path, work: Path, sets: tuple[str, ...], host: str, count: int) -> None:
    """Teach photos of SETS under PHOTOS one at a time, then load them and forget a place."""
    model, file = work / host / "default.places", work / "many.own"
    cache = work / "many.own.cache"
    if not model.exists():
        train_and_export(photos / host / "train", model.with_name("run"), model)
    lessons = [
        (f"{name}/{place}", path)
        for name in sets
        for place, paths in files_by_place(photos / name / "train").items()
        for path in paths
    ][:count]
    for path in (file, cache):
        path.unlink(missing_ok=True)
    rows = []
    for step in ("teach", "first load", "later load", "forget"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rows.append((step, *process.submit(_measure, step, model, file, lessons).result()))
    say_table(("In a new process", "Seconds", "On the processor", "MB after", "Peak MB"), rows)
    sizes = [path.stat().st_size / 1e6 if path.exists() else 0 for path in (file, cache)]
    say(f"{len(lessons):,} photos: the file takes {sizes[0]:.1f} MB, its cache {sizes[1]:.1f} MB")


def _measure(step: str, model: Path, file: Path, lessons: Lessons) -> list[str]:
    """Teaching and forgetting are timed without the load before them."""
    clocks = time.perf_counter, time.process_time
    starts = [clock() for clock in clocks]
    recognizer = Recognizer(model, taught=file)
    if step in ("teach", "forget"):
        starts = [clock() for clock in clocks]
    if step == "teach":
        for name, path in lessons:
            recognizer.teach(name, path)
    if step == "forget":
        recognizer.forget(lessons[0][0])
    seconds = [f"{clock() - start:.2f}" for clock, start in zip(clocks, starts, strict=True)]
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return seconds + [f"{int(status[key].split()[0]) * 1.024e-3:.0f}" for key in ("VmRSS", "VmHWM")]
