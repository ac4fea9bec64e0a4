"""A route: the order of its stops, and stops made from one video of the walk."""

import itertools
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2

from placeprint.atomic import replace_path, write_atomically
from placeprint.capture.video import Video
from placeprint.errors import ImageError
from placeprint_trainer.photos.stills import Still, same_view, sharpest_stills
from placeprint_trainer.views.keypoints import SOURCE_SIDE

STOPS_FOLDER = "stops"
_STILLS_IN_A_STOP = 10
"""Each stands for half a second of walking. Every second one is kept."""


def route_order(names: Sequence[str]) -> list[int]:
    """The places in the order of their names, with stop-2 before stop-10."""

    def key(place: int) -> tuple[list[str | int], str]:
        parts = re.split(r"(\d+)", names[place].casefold())
        return [int(part) if n % 2 else part for n, part in enumerate(parts)], names[place]

    return sorted(range(len(names)), key=key)


def write_stops(video: Path, folder: Path) -> None:
    """Make `folder` a photo folder, with a stop for every five seconds that the camera moved."""
    fresh = folder.with_name(f".{folder.name}")
    shutil.rmtree(fresh, ignore_errors=True)
    stills, stops = _moving(video), 0
    try:
        while stretch := list(itertools.islice(stills, _STILLS_IN_A_STOP)):
            stops += 1
            stop = fresh / f"stop-{stops:03}"
            stop.mkdir(parents=True)
            write_atomically(stop / "place.toml", f"seconds = {stretch[0].seconds:.2f}\n".encode())
            for still in stretch[::2]:
                jpeg = cv2.imencode(".jpg", still.pixels, (cv2.IMWRITE_JPEG_QUALITY, 92))[1]
                write_atomically(
                    stop / f"{still.seconds:07.2f}s.jpg", jpeg.tobytes(), durable=False
                )
        if stops < 2:
            raise ImageError(
                f"{video}: moves for five seconds at most, which makes only one stop. "
                "Film the whole walk."
            )
        shutil.rmtree(folder, ignore_errors=True)
        replace_path(fresh, folder)
    finally:
        shutil.rmtree(fresh, ignore_errors=True)


def _moving(video: Path) -> Iterator[Still]:
    """Standing still adds no stops."""
    last = None
    for still in sharpest_stills(Video(video), SOURCE_SIDE):
        if last is None or not same_view(last, still):
            yield (last := still)
