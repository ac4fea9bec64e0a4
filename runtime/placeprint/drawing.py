"""A photo with what the recognizer saw in it: the inliers, the matched outline and the name."""

import io
import itertools
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from placeprint.atomic import write_atomically
from placeprint.images import ImageFile, open_upright
from placeprint.result import Result
from placeprint.terminal import plain

_SIDE = 1280
_LEAST_SIDE = 480
_NAMED, _UNNAMED = (40, 220, 120), (255, 170, 40)


def draw_result(photo: ImageFile, result: Result, side: int = _SIDE) -> Image.Image:
    """The upright photo at up to twice `side`, and large enough for its caption."""
    picture, (width, height) = open_upright(photo, side, "RGB")
    if (zoom := _LEAST_SIDE / max(picture.size)) > 1:
        picture = picture.resize((round(picture.width * zoom), round(picture.height * zoom)))
    scale = np.array(picture.size) / (width, height)
    unit = max(picture.size) / 320
    colour = _UNNAMED if result.place is None else _NAMED
    pen = ImageDraw.Draw(picture)
    for x, y in result.inlier_points * scale:
        pen.circle((x, y), 2 * unit, outline=colour, width=round(unit * 0.7))
    if result.outline is not None:
        corners = [(x, y) for x, y in np.array([*result.outline, result.outline[0]]) * scale]
        pen.line(corners, colour, round(unit * 1.2), joint="curve")

    # OpenCV writes the caption because, from version 5, its built-in font covers most scripts.
    caption = result.reason if result.place is None else f"{result.place}  {result.confidence:.2f}"
    pixels, band = np.array(picture), round(17 * unit)
    pixels[:band] //= 4
    origin = round(4 * unit), round(12 * unit)
    cv2.putText(
        pixels,
        plain(caption),
        origin,
        cv2.FONT_HERSHEY_SIMPLEX,
        0.4 * unit,
        colour,
        max(1, round(unit / 2)),
        cv2.LINE_AA,
    )
    return Image.fromarray(pixels)


def save_drawing(photo: Path, result: Result, folder: Path) -> Path:
    """Save the drawing as a JPEG named after the photo. No file is ever replaced."""
    encoded = io.BytesIO()
    draw_result(photo, result).save(encoded, "JPEG", quality=88)
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (folder / f"{photo.stem[:60]}{ending}.jpg" for ending in endings)
    path = next(path for path in paths if not path.exists())
    write_atomically(path, encoded.getvalue(), durable=False)
    return path
