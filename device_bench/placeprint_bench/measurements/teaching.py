"""Teaching each photo set, whole, to the model of another."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from placeprint.commands.options import PATH
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench.accuracy import Labelled, percent, score_photos, summarize
from placeprint_bench.measurements.processes import train_and_export

_HEADINGS = (
    "Set",
    "Trained: named, wrong",
    "Taught",
    "Model replaced",
    "No model",
    "Host's own",
    "Strangers named",
    "ms a photo: median, 95%",
    "Of it on the processor",
    "kB a photo",
    "Load, on the processor",
)
_MOST_LESSONS = 8
"""For a place. One with more photos is taught several at a time."""


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
@click.argument("sets", nargs=-1, required=True)
@click.option("--host", required=True, help="The set whose model is taught.")
@click.option("--other", required=True, help="The set whose model then replaces that one.")
def teaching(photos: Path, work: Path, sets: tuple[str, ...], host: str, other: str) -> None:
    """Teach each of SETS under PHOTOS, and test it. WORK keeps the trained models."""
    models = {name: work / name / "default.places" for name in (host, other, *sets)}
    for name, model in models.items():
        if not model.exists():
            train_and_export(photos / name / "train", model.with_name("run"), model)
    strangers = [Labelled(path, None) for path in photos_in(photos / "unknown")]
    own = _labelled(photos / host / "test", "")

    def host_figures(recognizer: Recognizer) -> tuple[str, str]:
        named = summarize(score_photos(recognizer, strangers)[0], 1).unknown_named
        return _named(recognizer, own), f"{named}/{len(strangers)}"

    rows: list[tuple[str, ...]] = [
        ("nothing", "", "", "", "", *host_figures(Recognizer(models[host], math.inf)))
    ]
    for name in sets:
        file, prefix = work / f"{name}.own", f"{name}/"
        file.unlink(missing_ok=True)
        recognizer = Recognizer(models[host], math.inf, taught=file)
        times = np.array([*_teach(recognizer, photos / name / "train", prefix)])
        start = time.process_time()
        replaced = Recognizer(models[other], math.inf, taught=file)
        costs = (
            *(f"{usual:.0f}, {slow:.0f}" for usual, slow in np.percentile(times, [50, 95], 0).T),
            f"{file.stat().st_size / len(times) / 1000:.0f}",
            f"{time.process_time() - start:.2f} s",
        )
        trained, stock = Recognizer(models[name], math.inf), Recognizer(None, math.inf, taught=file)
        for test in sorted((photos / name).glob("test*")):
            shown = _labelled(test, prefix)
            rest = (*host_figures(recognizer), *costs) if test.name == "test" else ()
            label = name + test.name.removeprefix("test")
            taught = (_named(one, shown) for one in (recognizer, replaced, stock))
            rows.append((label, _named(trained, _labelled(test, "")), *taught, *rest))
    say_table(_HEADINGS, rows)
    say()


def _labelled(folder: Path, prefix: str) -> list[Labelled]:
    """Sets number their places alike, so a taught one's name starts with its set's."""
    places = files_by_place(folder)
    return [Labelled(path, prefix + name) for name, files in places.items() for path in files]


def _teach(recognizer: Recognizer, folder: Path, prefix: str) -> Iterator[list[float]]:
    """For each photo, the milliseconds from its file to the lesson on the disk, by two clocks."""
    clocks = time.perf_counter, time.process_time
    for name, files in files_by_place(folder).items():
        each = -(-len(files) // _MOST_LESSONS)
        for photos in (files[first : first + each] for first in range(0, len(files), each)):
            starts = [clock() for clock in clocks]
            recognizer.teach(prefix + name, photos)
            spent = [clock() - start for clock, start in zip(clocks, starts, strict=True)]
            yield from [[1000 * seconds / len(photos) for seconds in spent]] * len(photos)


def _named(recognizer: Recognizer, photos: Sequence[Labelled]) -> str:
    counts = summarize(score_photos(recognizer, photos)[0], 1)
    return ", ".join(percent(n, counts.photos) for n in (counts.named_right, counts.named_wrong))
