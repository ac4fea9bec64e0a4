"""What the network and a film of unknown places take, against OpenCV's whole recognition."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from placeprint import Recognizer, Watcher, _core
from placeprint.commands.options import PATH
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint.pictures.frames import Pixels
from placeprint.terminal import say_table
from placeprint_bench.accuracy import Labelled
from placeprint_bench.films import hand_held, swaying
from placeprint_bench.latency import decode_queries
from placeprint_bench.measurements.ladder import timed
from placeprint_bench.peers import Peer
from placeprint_trainer.engine import NETWORK

_FILMS, _FRAMES, _RATE = 12, 90, 30


def _grey(paths: Iterable[Path]) -> list[Pixels]:
    return [query.pixels for query in decode_queries(Labelled(path, None) for path in paths)[0]]


def _swung(still: Pixels, count: int, seed: int) -> Iterator[Pixels]:
    wall = np.full((480, 640, 3), 128, np.uint8)
    for frame, _ in hand_held(np.dstack([still] * 3), wall, count, seed):
        yield frame[..., 0].copy()


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH)
@click.argument("strangers", type=PATH)
def unknown(model: Path, photos: Path, strangers: Path) -> None:
    """Time the network on the set PHOTOS, and its MODEL on drawn films of the photos STRANGERS."""
    cv2.setNumThreads(1)
    places = files_by_place(photos / "train")
    peer = Peer(False, ((name, own) for name in places for own in _grey(places[name])))
    frames, rows = _grey(photos_in(photos / "test")), list[tuple[str, float, float]]()
    for simd in _core.SIMD_PATHS[:-1]:
        run = _core.Network(NETWORK, simd).run
        times = [(timed(run, f, *f.shape[::-1])[1], timed(peer.recognize, f)[1]) for f in frames]
        own, other = np.median(times, 0)
        rows.append((f"The network with {simd}, median", own, other))

    paths, recognizer = photos_in(strangers), Recognizer(model, math.inf)
    for name, film in ("held on a stranger", swaying), ("swung about one", _swung):
        ours, theirs = [], []
        for seed, still in enumerate(_grey(paths[:: math.ceil(len(paths) / _FILMS)])):
            watcher = Watcher(recognizer)
            for number, frame in enumerate([*film(still, _FRAMES, seed)]):
                ours.append(timed(watcher.see, frame, number / _RATE)[1])
                if number % _RATE == 0:
                    theirs.append(timed(peer.recognize, frame)[1])
        rows.append((f"A camera {name}, mean", float(np.mean(ours)), float(np.mean(theirs))))
    say_table(
        ("A frame", "Ours, ms", "OpenCV, ms", "Ratio"),
        [(name, f"{own:.2f}", f"{other:.0f}", f"{other / own:.0f}") for name, own, other in rows],
    )
