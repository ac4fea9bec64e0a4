"""Outlines against true homographies, drawn films, and walks along a route."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np

import placeprint
from placeprint.commands.options import PATH
from placeprint.frames import Pixels
from placeprint.terminal import say_table
from placeprint.video import Video
from placeprint_bench.films import edge_of, hand_held
from placeprint_bench.tracking import FlowPeer, corner_error, measure_tracking
from placeprint_export.exporting import export_model
from placeprint_trainer.options import Options
from placeprint_trainer.parallel import Workers
from placeprint_trainer.training import train

_FILM_FRAMES = 60


@click.command()
@click.argument("sets", type=PATH)
def video(sets: Path) -> None:
    """On the homography and gardens sets in SETS, and the walks in `videos` beside it."""
    with tempfile.TemporaryDirectory() as scratch:

        def trained(name: str, route: bool = False) -> Path:
            model = Path(scratch, f"{name}-{route}.places")
            train(sets / name / "train", Path(scratch, name), Options(route=route), Workers())
            export_model(Path(scratch, name), model)
            return model

        flat = trained("homography")
        rows = [*_pairs(flat, sets / "homography"), *_films(flat, sets)]
        rows += _walks(trained("gardens"), trained("gardens", True), sets.parent / "videos")
    say_table(("Figure", "Value"), rows)


def _read(path: Path) -> Pixels:
    return np.asarray(cv2.imread(str(path)), np.uint8)


def _pairs(model: Path, folder: Path) -> Iterator[tuple[str, str]]:
    for precise in True, False:
        recognizer, errors = placeprint.Recognizer(model, math.inf, precise=precise), []
        for path in sorted(folder.glob("test/*/img*.jpg")):
            place = path.parent.name
            move = np.loadtxt(folder / "truth" / place / f"H1to{path.stem[3:]}p.txt")
            edge = edge_of(_read(folder / "train" / place / "img1.jpg"))
            truth = np.asarray(cv2.perspectiveTransform(edge[None], move)[0], np.float64)
            result = recognizer.recognize(path)
            errors.append(corner_error(result.outline if result.place == place else None, truth))
        yield (
            f"Pairs within 3 px, {'precise' if precise else 'quick'}",
            f"{np.mean(np.less(errors, 3)):.1%}, median {np.median(errors):.2f} px",
        )


def _films(model: Path, sets: Path) -> Iterator[tuple[str, str]]:
    recognizer = placeprint.Recognizer(model, math.inf)
    ground = np.asarray(cv2.resize(_read(min(sets.glob("gardens/test/*/*"))), (640, 480)), np.uint8)
    for seed, path in enumerate(sorted(sets.glob("homography/train/*/img1.jpg"))[::2]):
        film = enumerate(hand_held(_read(path), ground, _FILM_FRAMES, seed))
        frames = [(number / 30, frame, corners) for number, (frame, corners) in film]
        ours = measure_tracking(recognizer, _read(path), frames)
        theirs = ours["peers"][FlowPeer.name]
        shares = (
            f"{o['within_2px']:.0%}, {o['median_error_px'] or math.inf:.2f} px"
            for o in (ours, theirs)
        )
        yield (
            f"A film of {path.parent.name}",
            f"{'; the peer '.join(shares)}; {theirs['ratio'] or math.nan:.1f}× our time",
        )


def _walks(plain: Path, route: Path, videos: Path) -> Iterator[tuple[str, str]]:
    """Stop k is trained on frames 10k to 10k + 4 of another walk."""
    for light in "day", "night":
        frames = list(Video(videos / f"gardens-{light}.mp4"))
        for way, model in ("single frames", plain), ("watched", plain), ("on a route", route):
            recognizer = placeprint.Recognizer(model, math.inf)
            watcher = placeprint.Watcher(recognizer)
            names = [
                recognizer.recognize(frame, format="bgr").place
                if way == "single frames"
                else watcher.see(frame, seconds, format="bgr").place
                for seconds, frame in frames
            ]
            stops = {n: recognizer.places.index(name) for n, name in enumerate(names) if name}
            right = sum(stop == n // 10 and n % 10 in (1, 2, 3) for n, stop in stops.items())
            far = sum(abs(n - 10 * stop - 2) > 12 for n, stop in stops.items())
            yield (
                f"By {light}, {way}",
                f"{right} of {3 * len(frames) // 10} right at the stops, {far} far off",
            )
