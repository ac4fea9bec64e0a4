"""Outlines and poses against the truth, drawn films, walks on a route, and films of strangers."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np

import placeprint
from placeprint.capture.video import Video
from placeprint.commands.options import PATH
from placeprint.pictures.frames import Pixels
from placeprint.terminal import say_table
from placeprint_bench.films import degrees_between, edge_of, hand_held, posed
from placeprint_bench.measurements.scorer import BLIND_SCORER, in_parallel
from placeprint_bench.measurements.strangers import film_rows, films_of, silent_strangers
from placeprint_bench.scorer.trials import read_trials
from placeprint_bench.tracking import FlowPeer, corner_error, measure_tracking
from placeprint_export.exporting import export_model
from placeprint_trainer.options import Options
from placeprint_trainer.parallel import Workers
from placeprint_trainer.training import train

_FILM_FRAMES = 60
_FILMED = [
    "paintings",
    "sanfrancisco",
    "holidays",
    "tower-rooms",
    "webcams-night",
    "stockholm",
    "robot-seasons",
]
"""The sets whose photos are filmed. Not gardens, whose stops overlap, nor sheffield's thumbnails,
nor cartons, whose strangers truly show the shelves of its places."""
_WHOLE_MINUTES = 8
_FOCAL, _VIEWS = 600, 8


@click.command()
@click.argument("sets", type=PATH)
@click.argument("work", type=PATH, required=False)
def video(sets: Path, work: Path | None) -> None:
    """On the sets in SETS, and the walks in `videos` beside it.

    With the WORK of `blind`, also on films of strangers, each set under its blind scorer.
    """
    if work and not all((work / name / BLIND_SCORER).is_file() for name in _FILMED):
        raise click.UsageError(f"{work}: run `blind` with this folder first.")
    with tempfile.TemporaryDirectory() as scratch:

        def trained(photos: Path, route: bool = False) -> Path:
            run = Path(tempfile.mkdtemp(dir=scratch))
            train(photos, run, Options(route=route, fresh=True), Workers())
            export_model(run, model := run.with_suffix(".places"))
            return model

        paintings = _with_widths(sets / "paintings/train", Path(scratch, "paintings"))
        ground = _read(min(sets.glob("gardens/test/*/*")))
        ground = np.asarray(cv2.resize(ground, (640, 480)), np.uint8)
        flat, gardens = trained(sets / "homography/train"), sets / "gardens/train"
        pictures = sorted(sets.glob("homography/train/*/img1.jpg"))[::2]
        rows = [*_pairs(flat, sets / "homography"), *_films(flat, pictures, ground)]
        rows += _paintings(trained(paintings), sorted(paintings.glob("*/*.jpg")), ground)
        rows += _walks(trained(gardens), trained(gardens, True), sets.parent / "videos")
    say_table(("Figure", "Value"), [*rows, *(_strangers(work) if work else ())])


def _with_widths(photos: Path, copy: Path) -> Path:
    """Every third place, each one unit wide."""
    for place in sorted(photos.iterdir())[::3]:
        shutil.copytree(place, copy / place.name)
        (copy / place.name / "place.toml").write_text("width = 1", "utf-8")
    return copy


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


def _films(model: Path, pictures: list[Path], ground: Pixels) -> Iterator[tuple[str, str]]:
    recognizer = placeprint.Recognizer(model, math.inf)
    for seed, path in enumerate(pictures):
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


def _paintings(model: Path, pictures: list[Path], ground: Pixels) -> Iterator[tuple[str, str]]:
    """Each in a film, and in single views from up to 45° aside and two to five widths away."""
    recognizer, errors, angles = placeprint.Recognizer(model, math.inf, camera=_FOCAL), [], []
    for seed, path in enumerate(pictures):
        picture, watcher = _read(path), placeprint.Watcher(recognizer)
        for number, (frame, corners) in enumerate(hand_held(picture, ground, _FILM_FRAMES, seed)):
            seen = watcher.see(frame, number / 30, format="bgr")
            errors.append(corner_error(seen.result.outline, corners))
        rng = np.random.default_rng(seed)
        for _ in range(_VIEWS):
            turn = rng.uniform(-1, 1, 3) * (0.3, 0.78, 0.15)
            shift = *rng.uniform(-0.2, 0.2, 2), rng.uniform(2, 5)
            result = recognizer.recognize(posed(picture, ground, turn, shift, _FOCAL), format="bgr")
            if result.place:
                angles.append(
                    degrees_between(result.pose.rotation, turn) if result.pose else np.nan
                )
    yield f"Films of {len(pictures)} paintings: within 2 px", f"{np.mean(np.less(errors, 2)):.1%}"
    yield (
        f"Poses of their {len(angles)} named views: within 5°; over 10° off; none",
        "; ".join(
            f"{np.mean(own):.1%}"
            for own in (np.less(angles, 5), np.greater(angles, 10), np.isnan(angles))
        ),
    )


def _strangers(work: Path) -> Iterator[tuple[str, str]]:
    """On the models of half of each set's places."""
    scorers = {name: (work / name / BLIND_SCORER).read_bytes() for name in _FILMED}
    trials = [trial for name in _FILMED for trial in read_trials(work / name) or ()]
    jobs = ((t, scorers[t.set], t.frames) for t in trials if t.kind == "half" and not t.lean)
    films = [film for own in in_parallel(films_of, jobs) for film in own]
    likeliest = sorted(silent_strangers(films), key=lambda film: -film.confidence)[:_WHOLE_MINUTES]
    longer = ((f.trial, scorers[f.trial.set], [f.shown], 60) for f in likeliest)
    return film_rows(films, [film for (film,) in in_parallel(films_of, longer)])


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
