"""What never moves in the photos of a route, such as a fisheye's rim or a timestamp."""

import collections
import contextlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from placeprint.errors import ImageError
from placeprint.pictures.file_kinds import is_video
from placeprint.pictures.frames import Pixels
from placeprint.pictures.images import read_image
from placeprint_trainer import engine
from placeprint_trainer.photos.listing import PlaceFolder
from placeprint_trainer.photos.stills import read_stills

_SIDE = 256
_PICTURES = 64
"""More than the engine remembers."""


def find_overlay(stops: Sequence[PlaceFolder]) -> Pixels:
    """The engine's mask, for the photos of the commonest shape. It is empty if all moves."""
    files = [file for stop in stops for file in stop.files]
    spread = files[:: len(files) // _PICTURES + 1]
    shapes = collections.defaultdict(list)
    for picture in itertools.islice(_pictures(spread), _PICTURES):
        shapes[round(picture.shape[1] / picture.shape[0], 2)].append(picture)
    return engine.overlay_of(max(shapes.values(), key=len, default=[]))


def _pictures(files: Sequence[Path]) -> Iterator[Pixels]:
    for path in files:
        with contextlib.suppress(ImageError):  # the intake reports it
            if is_video(path):
                yield from (still.pixels for still in read_stills(path, _SIDE)[::4])
            else:
                yield read_image(path, _SIDE).pixels
