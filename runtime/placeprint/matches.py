"""Where a place lies in a frame: its photo, outline, spots and pose."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from placeprint.errors import OptionError
from placeprint.model import Model

Point: TypeAlias = tuple[float, float]
Camera: TypeAlias = tuple[float, float, float, float]
"""The focal lengths and the centre, in pixels, as in pp_options."""


class Pointing(NamedTuple):
    """As the engine takes it."""

    camera: Camera = (0, 0, 0, 0)
    precise: bool = False


PLAIN = Pointing()


@dataclass(frozen=True)
class Spot:
    index: int
    """Among the [[spots]] of the place's place.toml, from 0."""
    title: str
    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Pose:
    """As OpenCV's: a point X of the place lies at `rotation @ X + translation` before the camera.

    X is in metres from the place's middle, with x to the right, y down and z into it.
    """

    rotation: NDArray[np.float64] = field(compare=False)
    """(3, 3)"""
    translation: NDArray[np.float64] = field(compare=False)
    """(3,)"""
    distance: float


@dataclass(frozen=True)
class Match:
    """One of the places that a frame shows. `Result` says what each field means."""

    place: str
    confidence: float
    photo: str | None
    homography: NDArray[np.float64] | None = field(compare=False)
    outline: list[Point]
    spots: list[Spot]
    pose: Pose | None


def match_of(model: Model, fields: tuple[Any, ...]) -> Match:
    """From the engine's fields."""
    place, confidence, photo, homography, outline, spots, pose = fields
    tables = model.info_of(place).get("spots") if spots else None
    return Match(
        model.places[place],
        confidence,
        photo and photo.decode(errors="replace"),
        homography,
        outline,
        [Spot(index, *_words(tables, index), x, y) for index, x, y in spots],
        pose and Pose(*pose),
    )


def _words(tables: object, index: int) -> tuple[str, str]:
    table = tables[index] if isinstance(tables, list) and index < len(tables) else None
    title, text = (table.get(key) if isinstance(table, dict) else "" for key in ("title", "text"))
    return title if isinstance(title, str) else "", text if isinstance(text, str) else ""


def camera_of(camera: ArrayLike | None) -> Camera:
    """From a focal length in pixels, or a 3 x 3 camera matrix."""
    if camera is None:
        return PLAIN.camera
    try:
        given = np.asarray(camera, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape == () and 0 < given < np.inf:
        return float(given), 0, 0, 0
    if given.shape == (3, 3) and np.isfinite(given).all():
        (focal_x, _, centre_x), (_, focal_y, centre_y), last = given.tolist()
        if focal_x > 0 and focal_y > 0 and last == [0, 0, 1]:
            return focal_x, focal_y, centre_x, centre_y
    raise OptionError(
        f"The camera is {camera!r}. Give its focal length in pixels, or its matrix "
        "[[fx, 0, cx], [0, fy, cy], [0, 0, 1]]."
    )
