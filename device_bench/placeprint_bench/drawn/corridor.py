"""A synthetic corridor that runs round a block, with like doors and lamps, and walks along it."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint.pictures.frames import Pixels
from placeprint_trainer.views.textures import texture

_HALF_WIDTH, _HEIGHT, _EYE = 1.2, 2.6, 1.1
"""In metres, as are all lengths here."""
_PIXELS_A_METRE = 48
FOCAL = 0.8
"""In widths of the frame."""
_FISHEYE_FIELD = 2.2
"""In radians across the frame."""
_SAMPLES = 3
"""Along each side of a pixel, so that far things do not flicker."""
_CORNERS = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])


class Corridor:
    def __init__(
        self, seed: int, size: tuple[float, float] = (18, 10), clutter: float = 0.5
    ) -> None:
        """`size` is that of its middle line, and `clutter` the things on a metre of wall."""
        rng = np.random.default_rng([seed, 25])
        self._half = np.array(size) / 2
        rings = [_CORNERS * (self._half + side * _HALF_WIDTH) for side in (-1, 1)]
        self._starts = np.concatenate(rings)
        self._sides = np.concatenate([np.roll(ring, -1, 0) - ring for ring in rings])
        self._lengths = np.hypot(*self._sides.T)
        self._walls = np.hstack([_wall(length, clutter, rng) for length in self._lengths])
        self._floor, self._ceiling = _floor_and_ceiling(2 * (self._half + _HALF_WIDTH), rng)

    def walk(
        self, frames: int, seed: int, size: tuple[int, int] = (320, 240), fisheye: bool = False
    ) -> Iterator[tuple[Pixels, NDArray[np.float64]]]:
        """One lap of grey frames with their x and y. Each seed has its own lane and light."""
        rng = np.random.default_rng([seed, 26])
        lane, gamma, gain = rng.uniform((-0.35, 0.8, 0.8), (0.35, 1.3, 1.1))
        corners = _CORNERS * (self._half + lane)
        ends = np.cumsum([0, *(2 * self._half[[1, 0, 1, 0]])])

        def on_line(along: float) -> NDArray[np.float64]:
            closed = np.vstack([corners, corners[0]]).T
            return np.array([np.interp(along % ends[-1], ends, axis) for axis in closed])

        for along in np.arange(frames) * ends[-1] / frames + 1.5:
            behind, at, ahead = (on_line(along + step) for step in (-1.2, 0, 1.2))
            place = (behind + 2 * at + ahead) / 4
            heading = np.arctan2(*(ahead - behind)[::-1]) + rng.normal(0, 0.03)
            view = self.view(place, heading, rng.normal(0, 0.006), size, fisheye) / 255
            lit = 255 * gain * cv2.GaussianBlur(view, (0, 0), 0.6) ** gamma
            yield np.clip(lit + rng.normal(0, 2, lit.shape), 0, 255).astype(np.uint8), place

    def view(
        self,
        at: NDArray[np.float64],
        heading: float,
        tilt: float,
        size: tuple[int, int],
        fisheye: bool = False,
    ) -> NDArray[np.float32]:
        """The heading is in radians from the x axis."""
        width, height = _SAMPLES * size[0], _SAMPLES * size[1]
        across = (np.arange(width) - width / 2 + 0.5) / width
        down = (np.arange(height) - height / 2 + 0.25)[:, None] / width
        if fisheye:  # each column is a direction, so level lines bend
            turn = across * _FISHEYE_FIELD
            across, down = np.tan(turn), (np.tan(down * _FISHEYE_FIELD) + tilt) / np.cos(turn)
        else:
            across, down = across / FOCAL, down / FOCAL + tilt
        ahead = np.array([np.cos(heading), np.sin(heading)])
        rays = ahead + across[:, None] * (ahead[1], -ahead[0])

        def cross(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
            return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]

        slant = cross(rays[:, None], self._sides) + 1e-12
        depths = cross(self._starts - at, self._sides) / slant
        shares = cross(self._starts - at, rays[:, None]) / slant
        depths[(depths <= 0) | (shares < 0) | (shares > 1)] = np.inf
        wall, columns = depths.argmin(1), np.arange(width)
        along = np.cumsum(self._lengths)[wall] - (1 - shares[columns, wall]) * self._lengths[wall]
        below_ceiling = _HEIGHT - _EYE + down * depths[columns, wall]
        picture = _sampled(self._walls, along + 0 * down, below_ceiling)
        for plane, drop, shown in (
            (self._floor, _EYE, below_ceiling > _HEIGHT),
            (self._ceiling, _EYE - _HEIGHT, below_ceiling < 0),
        ):
            x, y = ((at + self._half + _HALF_WIDTH)[i] + rays[:, i] * drop / down for i in (0, 1))
            picture = np.where(shown, _sampled(plane, x, y), picture)
        return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.float32)


def with_rim(frame: Pixels, seconds: float) -> Pixels:
    """A grey frame as a fisheye camera with a clock would give it."""
    height, width = frame.shape
    y, x = np.mgrid[:height, :width]
    radius = np.hypot((x / width - 0.5) / 0.45, (y / height - 0.5) / 0.6)
    rimmed = frame * np.clip((1 - radius) * 60, 0, 1) + 90 * (np.abs(radius - 1.06) < 0.015)
    stamp = f"2031-05-17 09:{seconds // 60:02.0f}:{seconds % 60 // 1:02.0f}"
    at, thickness = (width // 4, height // 8), -(-width // 400)
    return np.asarray(
        cv2.putText(
            rimmed.astype(np.uint8),
            stamp,
            at,
            cv2.FONT_HERSHEY_SIMPLEX,
            width / 900,
            (255,),
            thickness,
        )
    )


def _sampled(plane: Pixels, x: NDArray[np.float64], y: NDArray[np.float64]) -> Pixels:
    across, down = (np.clip(own * _PIXELS_A_METRE, 0, 30_000).astype(np.float32) for own in (x, y))
    return np.asarray(
        cv2.remap(plane, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    )


def _blank(width: float, height: float, grey: float, rng: np.random.Generator) -> Pixels:
    """Unevenly lit."""
    light = rng.normal(grey, 6, (int(height / 2) + 2, int(width / 2) + 2))
    size = round(width * _PIXELS_A_METRE), round(height * _PIXELS_A_METRE)
    return cv2.resize(light, size, interpolation=cv2.INTER_CUBIC).astype(np.uint8)


def _box(plane: Pixels, left: float, top: float, width: float, height: float) -> Pixels:
    x, y, across, down = (round(own * _PIXELS_A_METRE) for own in (left, top, width, height))
    return plane[y : y + down, x : x + across]


def _wall(length: float, clutter: float, rng: np.random.Generator) -> Pixels:
    wall = _blank(length, _HEIGHT, rng.uniform(165, 195), rng)
    _box(wall, 0, _HEIGHT - 0.12, length, 0.12)[:] = 70
    for left in rng.uniform(0, length, rng.poisson(clutter * length)):
        poster = _box(wall, left, rng.uniform(0.5, 1.5), *rng.uniform(0.25, 1, 2))
        if poster.size:
            poster[:] = cv2.resize(
                texture(rng, 120, 120, 25), poster.shape[::-1], interpolation=cv2.INTER_AREA
            )
    for left in np.cumsum(rng.uniform(2, 5, int(length))):
        if left < length - 1.2:
            _box(wall, left, 0.5, 1.06, 2.1)[:] = 60
            _box(wall, left + 0.08, 0.58, 0.9, 2.02)[:] = 115
            _box(wall, left + 0.35, 0.8, 0.35, 0.5)[:] = 205
            _box(wall, left + 0.8, 1.55, 0.14, 0.05)[:] = 220
    return wall


def _floor_and_ceiling(
    size: NDArray[np.float64], rng: np.random.Generator
) -> tuple[Pixels, Pixels]:
    floor, ceiling = _blank(size[0], size[1], 105, rng), _blank(size[0], size[1], 150, rng)
    for x in np.arange(_HALF_WIDTH - 0.3, size[0], 3):
        for y in _HALF_WIDTH, size[1] - _HALF_WIDTH, size[1] / 2:
            _box(ceiling, x, y - 0.3, 0.6, 0.6)[:] = 250
    return floor, ceiling
