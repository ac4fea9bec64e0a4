"""The worker in Chromium against the native runtime, on the same pixels."""

import json
import math
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
)
from placeprint.pictures.frames import Pixels
from placeprint.recognizer import Recognizer
from placeprint.terminal import say, say_table
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.latency import decode_queries
from placeprint_export.site import write_site

_TURNS, _ROUNDS = 5, 6


def _write_frames(site: Path, frames: Sequence[Pixels]) -> None:
    listed = []
    for number, frame in enumerate(frames):
        (site / f"{number}.grey").write_bytes(frame.tobytes())
        listed.append({"file": f"{number}.grey", "width": frame.shape[1], "height": frame.shape[0]})
    (site / "frames.json").write_text(json.dumps(listed))


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
def web(model: Path, photos: Path) -> None:
    """With MODEL on the labelled PHOTOS. Run it from the source folder, after `make web`."""
    recognizer = Recognizer(model, math.inf)
    frames = [
        query.pixels
        for query in decode_queries(labelled_photos(photos, None, recognizer.places))[0]
    ]
    native, worker = [], []
    with tempfile.TemporaryDirectory() as site:
        write_site(model, Path(site))
        _write_frames(Path(site), frames)
        for _ in range(_TURNS):  # in turns, so that a slow spell of the machine hits both
            native += [recognizer.recognize(frame).timings_ms for frame in frames * _ROUNDS]
            answer = json.loads(
                subprocess.check_output(
                    ["node", "runtime/web/test/latency.js", site, str(_ROUNDS + 1)]
                )
            )
            worker += answer["timings"][len(frames) :]
    medians = {
        stage: [statistics.median(t[stage] for t in side) for side in (native, worker)]
        for stage in native[0]
    }
    say(f"Chromium {answer['browser']}")
    say_table(
        ("Median ms", "Native", "Worker", "Ratio"),
        [(s, f"{a:.2f}", f"{b:.2f}", f"{b / a:.2f}×") for s, (a, b) in medians.items()],
    )
