"""Files that only repeat a photo: thumbnails, other encodings, and the clips of Live Photos.

Each would count as one more view. It could also be held back as a test photo while its original is
trained on.
"""

import contextlib
import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from placeprint.capture.video import Video
from placeprint.errors import ImageError
from placeprint.pictures.file_kinds import is_video
from placeprint.pictures.images import open_upright, stored_size
from placeprint_trainer.views.cache import PhotoFile

_LIVE_SECONDS = 5.0
"""A Live Photo's clip has about three."""
_PREVIEW_SIDE = 1024
"""Galleries make thumbnails and previews up to this size."""
_SMALLER = 0.8
_SAME_PICTURE = 0.98
"""The correlation of two fingerprints. A second shot from the same spot moves too much for it."""


def find_copies(files: Sequence[PhotoFile], flat: bool) -> dict[Path, str]:
    """Those of one place's files that repeat another, each with the reason.

    A `flat` folder's files are all compared. Its places may differ in no more than a label, so
    there a copy's name must also hold that of its original.
    """
    sizes = {f.path: size for f in files if not is_video(f.path) and (size := stored_size(f.path))}
    digests = {file.path: file.digest for file in files}
    # The largest first, and then by content, so that renaming a photo changes nothing.
    photos = sorted(sizes, key=lambda path: (-sizes[path][0] * sizes[path][1], digests[path]))
    sides = [(max(sizes[path]), path.stem.lower(), path) for path in photos]
    fingerprint = functools.cache(_fingerprint)
    shots: dict[tuple[Path, str], list[Path]] = {}
    copies: dict[Path, str] = {}
    for side, stem, path in sides:
        least = side / _SMALLER
        larger = [
            other
            for other_side, other_stem, other in (sides if side <= _PREVIEW_SIDE else ())
            if other_side >= least and (not flat or other_stem in stem)
        ]
        for other in (*shots.setdefault(_shot(path), []), *larger):
            if other not in copies and _repeats(fingerprint(path), fingerprint(other)):
                copies[path] = f"is a thumbnail or a copy of {other}."
                break
        shots[_shot(path)].append(path)
    for clip in (file.path for file in files if is_video(file.path)):
        if _shot(clip) in shots and _is_short(clip):
            copies[clip] = f"is the clip of the Live Photo {shots[_shot(clip)][0].name}."
    return copies


def _shot(path: Path) -> tuple[Path, str]:
    """What the files from one press of the shutter have in common."""
    return path.parent, path.stem.lower()


def _is_short(clip: Path) -> bool:
    with contextlib.suppress(ImageError):  # it is reported when it is read
        return not Video(clip).lasts_over(_LIVE_SECONDS)
    return False


Fingerprint = tuple[float, NDArray[np.float32]]
"""The logarithm of a picture's width over its height, and the detail of its middle square."""


def _fingerprint(path: Path) -> Fingerprint | None:
    """Of the middle square, since many galleries crop to that."""
    try:
        picture, (width, height) = open_upright(path, 512, "L")
    except ImageError:
        return None
    square = ImageOps.fit(picture, (32, 32), Image.Resampling.LANCZOS)
    shading = square.resize((4, 4)).resize(square.size)
    detail = (np.asarray(square, np.float32) - np.asarray(shading)).ravel()
    return float(np.log(width / height)), detail / max(float(np.linalg.norm(detail)), 1e-6)


def _repeats(copy: Fingerprint | None, original: Fingerprint | None) -> bool:
    if copy is None or original is None:
        return False
    shows_no_more = min(0, original[0]) - 0.03 <= copy[0] <= max(0, original[0]) + 0.03
    return shows_no_more and float(copy[1] @ original[1]) >= _SAME_PICTURE
