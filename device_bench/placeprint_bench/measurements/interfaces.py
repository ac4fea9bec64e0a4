"""Every way in, timed by its caller, on one photo at sizes from 160 pixels to 48 megapixels."""

import io
import json
import math
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image

from placeprint.commands.options import PATH
from placeprint.pictures.folders import photos_in
from placeprint.pictures.frames import Picture
from placeprint.recognizer import Recognizer
from placeprint.terminal import say_table
from placeprint_bench.accuracy import labelled_photos
from placeprint_bench.films import hand_held
from placeprint_bench.measurements.processes import Cost, run_placeprint

SIZES = (160, 120), (640, 480), (1920, 1440), (4000, 3000), (8000, 6000)
_FILM, _FILM_FRAMES, _FILM_REPEATS = (1920, 1080), 30, 10
_EXHIBITS = 60
_SECONDS, _LEAST_CALLS = 0.4, 3


@click.command()
@click.argument("photos", type=PATH)
@click.argument("work", type=PATH)
def interfaces(photos: Path, work: Path) -> None:
    """On the set PHOTOS, in the new folder WORK. Run it from the source, after `make web c`."""
    work.mkdir(parents=True)
    model = work / "model.places"
    commands = list(_commands(photos, work, model))
    recognizer = Recognizer(model, math.inf)
    # The photo that takes the median time stands for the set.
    paths = [photo.path for photo in labelled_photos(photos / "test", None, recognizer.places)]
    paths.sort(key=lambda path: recognizer.recognize(path).timings_ms["total"])
    with Image.open(paths[len(paths) // 2]) as opened:
        photo = opened.convert("RGB")

    columns = [_frames(recognizer, model, photo.resize(size), work) for size in SIZES]
    say_table(
        ("Median ms", *(f"{width}×{height}" for width, height in SIZES)),
        [(way, *(f"{column[way]:.1f}" for column in columns)) for way in columns[0]],
    )
    watched = run_placeprint("watch", model, _film(photo, work / "film.mp4"))
    commands.append((f"watch, {_FILM_FRAMES * _FILM_REPEATS} frames of 1080p", watched))
    commands.append(("recognize, one photo", run_placeprint("recognize", model, paths[0])))
    say_table(
        ("Command", "Seconds", "Processor seconds"),
        [(name, f"{cost.seconds:.2f}", f"{cost.processor_seconds:.2f}") for name, cost in commands],
    )


def _commands(photos: Path, work: Path, model: Path) -> Iterator[tuple[str, Cost]]:
    train, run = shutil.copytree(photos / "train", work / "train"), work / "run"
    last = photos_in(train)[-1]
    with Image.open(last) as opened:
        added = opened.rotate(3)
    yield "train", run_placeprint("train", train, "-o", run)
    added.save(last.with_name("added.png"))
    yield "train, after one new photo", run_placeprint("train", train, "-o", run)
    yield "export", run_placeprint("export", run, "-o", model)
    yield "evaluate", run_placeprint("evaluate", model, photos / "test")
    yield "site", run_placeprint("site", model, "-o", work / "site")
    hung, guide = work / "exhibits", work / "guide"
    *first, added_place = sorted(train.glob("*/"))[:_EXHIBITS]
    for place in first:
        shutil.copytree(place, hung / place.name)
    yield f"guide, of {len(first)} exhibits", run_placeprint("guide", hung, "-o", guide)
    shutil.copytree(added_place, hung / added_place.name)
    yield "guide, after one new exhibit", run_placeprint("guide", hung, "-o", guide)


def _frames(
    recognizer: Recognizer, model: Path, photo: Image.Image, work: Path
) -> dict[str, float]:
    rgb, jpeg = np.asarray(photo), _encoded(photo, "JPEG")
    pictures: dict[str, Picture] = {
        "Python, grey array": np.asarray(photo.convert("L")),
        "Python, RGB array": rgb,
        "Python, RGB, transposed view": rgb.swapaxes(0, 1).copy().swapaxes(0, 1),
        "Python, RGB, planes": np.moveaxis(np.moveaxis(rgb, 2, 0).copy(), 0, 2),
        "Python, Pillow image": photo,
        "Python, JPEG": jpeg,
        "Python, HEIC": _encoded(photo, "HEIF", enc_params={"preset": "ultrafast"}),
    }
    times = {way: _median_ms(recognizer.recognize, own) for way, own in pictures.items()}
    times["OpenCV, decoding that JPEG alone"] = _median_ms(
        cv2.imdecode, np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE
    )
    photo.convert("L").save(work / "frame.pgm")
    times["C example, from process start"] = _median_ms(
        subprocess.check_output, ["build/c/recognize", model, work / "frame.pgm"]
    )
    (work / "site/frame.rgba").write_bytes(photo.convert("RGBA").tobytes())
    script = ["node", "runtime/web/test/interfaces.js", str(work / "site"), *map(str, photo.size)]
    times |= json.loads(subprocess.check_output(script))
    return times


def _encoded(photo: Image.Image, format: str, **options: object) -> bytes:
    import placeprint.pictures.images  # noqa: F401 (it registers HEIC)

    file = io.BytesIO()
    photo.save(file, format, quality=80, **options)
    return file.getvalue()


def _median_ms(call: Callable[..., object], *arguments: object) -> float:
    times: list[float] = []
    while len(times) < _LEAST_CALLS or sum(times) < _SECONDS:
        start = time.perf_counter()
        call(*arguments)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def _film(photo: Image.Image, path: Path) -> Path:
    """It plays forwards and backwards, over and over."""
    ground = np.full((_FILM[1], _FILM[0], 3), 120, np.uint8)
    frames = [frame for frame, _ in hand_held(np.asarray(photo), ground, _FILM_FRAMES, 0)]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, _FILM)
    for repeat in range(_FILM_REPEATS):
        for frame in frames[:: -1 if repeat % 2 else 1]:
            writer.write(frame)
    writer.release()
    return path
