"""Friezes, panoramas and 360° photos, cut into pieces like those that a camera sees of them."""

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from placeprint.pictures.frames import Pixels
from placeprint.pictures.images import read_image
from placeprint_trainer.photos.sources import Piece, Source

_WIDE = 2.8
"""Long side over short. Beyond it, a photo shrunk whole would keep too little."""
_EVER_WHOLE = 4.5
"""Up to this, such as a scroll or a tower, it may also be seen whole."""
_PIECE = 1.6
"""The same, of a piece. Each overlaps the next by a third or more."""
_MOST_PIECES = 48
_HEADINGS, _FIELD_DEGREES = 8, 80


def read_pieces(path: Path, side: int) -> list[Piece]:
    """The photo, if it is an ordinary one, or else its pieces, read at about `side` each."""
    pixels, size = read_image(path, side)
    aspect, whole = max(size) / min(size), Source.whole(size)
    if aspect > _WIDE and (max(size) > side or aspect > _EVER_WHOLE):
        larger = read_image(path, int(side * min(aspect / _PIECE, _MOST_PIECES / 2))).pixels
        return [Piece(pixels, whole)] * (aspect <= _EVER_WHOLE) + _slices(larger, whole)
    if abs(size[0] - 2 * size[1]) <= 2 and _wraps_round(pixels):
        sphere = read_image(path, 3 * side).pixels
        return [_looking(sphere, n / _HEADINGS, whole) for n in range(_HEADINGS)]
    return [Piece(pixels, whole)]


def _slices(pixels: Pixels, whole: Source) -> list[Piece]:
    if pixels.shape[0] > pixels.shape[1]:
        lying = _slices(pixels.T, whole)
        return [Piece(np.ascontiguousarray(own.T), source.transposed()) for own, source in lying]
    height, width = pixels.shape
    length = math.ceil(max(_PIECE * height, 1.5 * width / _MOST_PIECES))
    starts = np.linspace(0, width - length, math.ceil(1.5 * (width - length) / length) + 1)
    return [
        Piece(
            np.ascontiguousarray(pixels[:, at : at + length]),
            replace(whole, left=at / width, right=(at + length) / width),
        )
        for at in starts.astype(int).tolist()
    ]


def _wraps_round(pixels: Pixels) -> bool:
    """A 360° photo's last column carries on into its first, and each pole is one point."""
    levels = pixels.astype(np.float32)
    seam, usual = np.abs(levels[:, 0] - levels[:, -1]).mean(), np.abs(np.diff(levels)).mean()
    poles = max(levels[0].std(), levels[-1].std())
    return bool(seam < 2 * usual + 1 and poles < levels.std() and levels[:, 0].std() > 4)


def _looking(sphere: Pixels, heading: float, whole: Source) -> Piece:
    """What a level camera in the middle sees. `heading` is a share of the full turn."""
    per_radian = sphere.shape[1] / (2 * math.pi)
    half = round(per_radian * math.tan(math.radians(_FIELD_DEGREES / 2)))
    rows = round(0.8 * half)
    y, x = np.mgrid[-rows:rows, -half:half] + 0.5
    across = heading * sphere.shape[1] + np.arctan2(x, per_radian) * per_radian - 0.5
    down = np.arctan2(y, np.hypot(x, per_radian)) * per_radian + (sphere.shape[0] - 1) / 2
    maps = (across % sphere.shape[1]).astype(np.float32), down.astype(np.float32)
    pixels = np.asarray(
        cv2.remap(sphere, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP), np.uint8
    )
    # The box of the sphere that fits the view best, by least squares.
    wide = half * float(np.sum((across - across.mean()) * x) / np.sum(x * x)) / sphere.shape[1]
    high = rows * float(np.sum((down - down.mean()) * y) / np.sum(y * y)) / sphere.shape[0]
    box = heading - wide, 0.5 - high, heading + wide, 0.5 + high
    return Piece(pixels, Source(whole.width, whole.height, *box, half / per_radian))
