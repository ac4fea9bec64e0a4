"""`placeprint bench` on a video: a tracked frame, against the peer's."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from placeprint.capture.video import Video
from placeprint.errors import ImageError, cause
from placeprint.pictures.folders import files_by_place
from placeprint.pictures.frames import Pixels
from placeprint.recognizer import Recognizer
from placeprint_bench.films import Corners
from placeprint_bench.latency_tables import Table
from placeprint_bench.tracking import measure_tracking
from placeprint_trainer.content.files import without_guide

_FIRST_FRAMES = 300


def bench_video(
    recognizer: Recognizer, video: Path, training: Path, corners: Path | None
) -> dict[str, Any]:
    """The peer follows the first training photo that we find in the video."""
    truths = _read_corners(corners) if corners else []
    frames = (
        (seconds, frame, truths[number] if number < len(truths) else None)
        for number, (seconds, frame) in enumerate(Video(video))
    )
    return measure_tracking(recognizer, _first_photo(recognizer, video, training), frames)


def tracking_table(figures: dict[str, Any]) -> Table:
    forms = {
        "frames": ("Frames", "{}"),
        "tracked_frames": ("Tracked", "{}"),
        "tracked_ms": ("Tracked, p50 ms", "{:.2f}"),
        "ratio": ("× our time", "{:.1f}"),
        "mean_ms": ("All, mean ms", "{:.2f}"),
        "within_2px": ("Within 2 px", "{:.1%}"),
        "median_error_px": ("Median px", "{:.2f}"),
    }
    rows: list[tuple[object, ...]] = [
        (name, *("–" if own.get(k) is None else f.format(own[k]) for k, (_, f) in forms.items()))
        for name, own in {"placeprint": figures, **figures["peers"]}.items()
    ]
    return Table("Tracking", ("Recognizer", *(heading for heading, _ in forms.values())), rows)


def _first_photo(recognizer: Recognizer, video: Path, training: Path) -> Pixels:
    from placeprint.pictures.images import read_image

    frames = itertools.islice(Video(video), _FIRST_FRAMES)
    results = (recognizer.recognize(frame, np.inf, format="bgr") for _, frame in frames)
    if (found := next((result for result in results if result.place), None)) is None:
        raise ImageError(f"{video}: starts with no place of the model. Give a video that does.")
    files = files_by_place(training, without_guide(training)).get(found.place or "", [])
    for path in files:
        if found.photo is None or path.as_posix().endswith(f"/{found.photo}"):
            return read_image(path, 640).pixels
    raise ImageError(f"{training}: has no photo of {found.place}. Give the training photos.")


def _read_corners(path: Path) -> list[Corners]:
    """Under a header, eight numbers for each frame, from the outer corner of the first pixel."""
    try:
        table = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2, encoding="utf-8-sig")
        return list(table.reshape(len(table), 4, 2) - 0.5)
    except (OSError, ValueError) as error:
        raise ImageError(
            f"{path}: cannot be read ({cause(error)}). Give a header, and then x0,y0 to x3,y3 for "
            "each frame."
        ) from error
