"""A route: the order of its stops, and stops made from one video of the walk."""

import itertools
import json
import math
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2

from placeprint.atomic import replace_path, write_atomically
from placeprint.capture.video import Video
from placeprint.errors import ImageError
from placeprint.map import Map
from placeprint_trainer.photos.stills import Still, same_view, sharpest_stills
from placeprint_trainer.run.marks import LEADS_TO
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


class _Walk:
    """Turns stretches of a walk into stops. A map tells where it comes back to earlier ones."""

    def __init__(self) -> None:
        self.seconds: list[float] = []
        """For each stop, when it was first reached."""
        self._map = Map(None, math.inf)
        self._stop_of: dict[int | None, int] = {}
        """By keyframe."""
        self._path: list[int] = []

    def take(self, stretch: Sequence[Still]) -> str | None:
        """The name of the stop that it makes, or None if it has mostly been walked before."""
        seen = [self._map.see(still.pixels, still.seconds) for still in stretch]
        looped = [self._stop_of.get(own.loop.keyframe) for own in seen if own.loop]
        earlier = [stop for stop in looped if stop is not None]
        new = 2 * len(earlier) <= len(stretch)
        if new:
            self._path.append(len(self.seconds))
            self.seconds.append(stretch[0].seconds)
        else:
            self._path += earlier
        self._stop_of |= {own.keyframe: self._path[-1] for own in seen}
        return _name(self._path[-1]) if new else None

    def tomls(self) -> Iterator[tuple[str, str]]:
        """Each stop's name and place.toml. Links hold both ways, so each is written once."""
        links = {(min(pair), max(pair)) for pair in itertools.pairwise(self._path)}
        for stop, seconds in enumerate(self.seconds):
            later = sorted(last for first, last in links if first == stop < last)
            plain = later == list(range(len(self.seconds)))[stop + 1 : stop + 2]
            leads = "" if plain else f"{LEADS_TO} = {json.dumps([*map(_name, later)])}\n"
            yield _name(stop), f"seconds = {seconds:.2f}\n{leads}"


def _name(stop: int) -> str:
    return f"stop-{stop + 1:03}"


def write_stops(video: Path, folder: Path) -> None:
    """Make `folder` a photo folder, with a stop for every five seconds on new ground."""
    fresh = folder.with_name(f".{folder.name}")
    shutil.rmtree(fresh, ignore_errors=True)
    walk = _Walk()
    stills = _moving(video)
    try:
        while stretch := list(itertools.islice(stills, _STILLS_IN_A_STOP)):
            if (name := walk.take(stretch)) is None:
                continue
            for still in stretch[::2]:
                jpeg = cv2.imencode(".jpg", still.pixels, (cv2.IMWRITE_JPEG_QUALITY, 92))[1]
                write_atomically(
                    fresh / name / f"{still.seconds:07.2f}s.jpg", jpeg.tobytes(), durable=False
                )
        for name, text in walk.tomls():
            write_atomically(fresh / name / "place.toml", text.encode())
        if len(walk.seconds) < 2:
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
