"""A photo with what the recognizer saw in it: the inliers, outlines, spots and names."""

import io
import itertools
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from placeprint.atomic import write_atomically
from placeprint.pictures.images import ImageFile, open_upright
from placeprint.pictures.pixels import Pixels
from placeprint.result import Result
from placeprint.terminal import plain

_SIDE = 1280
_LEAST_SIDE = 480
_Colour = tuple[int, int, int]
_NAMED, _UNNAMED, _SPOT = (40, 220, 120), (255, 170, 40), (255, 255, 255)
_BITS = 4
"""Of a position's fraction, so that an outline is drawn to below a pixel."""


def draw_result(photo: ImageFile, result: Result, side: int = _SIDE) -> Image.Image:
    """The upright photo at up to twice `side`, and large enough for its caption."""
    picture, (width, height) = open_upright(photo, side, "RGB")
    if (zoom := _LEAST_SIDE / max(picture.size)) > 1:
        picture = picture.resize((round(picture.width * zoom), round(picture.height * zoom)))
    return Image.fromarray(draw_on(np.array(picture), result, (width, height)))


def draw_on(pixels: Pixels, result: Result, size: tuple[int, int]) -> Pixels:
    """Draw into RGB pixels, which show a frame of that size."""
    scale = np.array(pixels.shape[1::-1]) / size
    unit = max(pixels.shape[:2]) / 320
    colour = _UNNAMED if result.place is None else _NAMED

    def placed(points: ArrayLike) -> NDArray[np.int32]:
        own = (np.reshape(points, (-1, 2)) + 0.5) * scale - 0.5
        return np.asarray(np.rint(own.clip(-1e6, 1e6) * (1 << _BITS)), np.int32)

    def ring(at: NDArray[np.int32], radius: float, ink: _Colour, width: int) -> None:
        cv2.circle(
            pixels, at.tolist(), round(radius * (1 << _BITS)), ink, width, cv2.LINE_AA, _BITS
        )

    # From version 5, OpenCV's built-in font covers most scripts.
    def write(text: str, x: float, y: float, ink: _Colour, height: float) -> None:
        font = cv2.FONT_HERSHEY_SIMPLEX, height * unit
        thickness = max(1, round(unit / 2))
        (width, rise), drop = cv2.getTextSize(plain(text), *font, thickness)
        left, base = max(0, min(round(x), pixels.shape[1] - width)), max(round(y), rise)
        pixels[max(0, base - rise - drop) : base + drop, left : left + width] //= 4
        cv2.putText(pixels, plain(text), (left, base), *font, ink, thickness, cv2.LINE_AA)

    for point in placed(result.inlier_points):
        ring(point, 2 * unit, colour, max(1, round(unit * 0.7)))
    for match in result.matches:
        corners = placed(match.outline)
        cv2.polylines(pixels, [corners], True, colour, round(unit * 1.2), cv2.LINE_AA, _BITS)
        if len(result.matches) > 1:
            x, y = corners.mean(0) / (1 << _BITS)
            write(match.place, x - 2 * unit * len(match.place), y, colour, 0.3)
        for spot in match.spots:
            at = placed([spot.x, spot.y])[0]
            ring(at, 4 * unit, (0, 0, 0), cv2.FILLED)
            ring(at, 3 * unit, _SPOT, cv2.FILLED)
            x, y = at / (1 << _BITS)
            write(spot.title or str(spot.index + 1), x + 6 * unit, y + 3 * unit, _SPOT, 0.3)

    caption = result.reason if result.place is None else f"{result.place}  {result.confidence:.2f}"
    pixels[: round(17 * unit)] //= 4
    away = f"  {result.pose.distance:.2f} m" if result.pose else ""
    write(caption + away, 4 * unit, 12 * unit, colour, 0.4)
    return pixels


def save_drawing(photo: Path, result: Result, folder: Path) -> Path:
    """Save the drawing as a JPEG named after the photo. No file is ever replaced."""
    encoded = io.BytesIO()
    draw_result(photo, result).save(encoded, "JPEG", quality=88)
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (folder / f"{photo.stem[:60]}{ending}.jpg" for ending in endings)
    path = next(path for path in paths if not path.exists())
    write_atomically(path, encoded.getvalue(), durable=False)
    return path
