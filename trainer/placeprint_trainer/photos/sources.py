"""Where a picture that is trained on lies in the file that it came from."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint.pictures.frames import Pixels

Points = NDArray[np.float64]
"""(n, 2), with (0, 0) at the centre of the first pixel."""


@dataclass(frozen=True)
class Source:
    width: float
    height: float
    """Of the whole upright file, or of a video's frame."""
    left: float
    top: float
    right: float
    bottom: float
    """The picture's outer edge in it, as shares of those."""
    half_field: float = 0.0
    """Of a view into a 360° photo: the tangent of half its angle across. Otherwise 0."""
    seconds: float = -1.0
    """Into a video, or negative."""

    @classmethod
    def whole(cls, size: tuple[int, int], seconds: float = -1.0) -> "Source":
        return cls(*size, 0, 0, 1, 1, seconds=seconds)

    def transposed(self) -> "Source":
        return replace(self, left=self.top, top=self.left, right=self.bottom, bottom=self.right)

    def zooms_and_shifts(self, size: tuple[int, int]) -> tuple[Points, Points]:
        """(2,) each: the file's pixels times the first plus the second are the picture's.

        A view into a 360° photo is curved against it, so for that this is only near the truth.
        """
        file, start = np.array([self.width, self.height]), np.array([self.left, self.top])
        zooms = size / (file * (np.array([self.right, self.bottom]) - start))
        return zooms, (0.5 - start * file) * zooms - 0.5

    def into_picture(self, points: Points, size: tuple[int, int]) -> Points:
        """From the file's pixels, exactly. What lies behind a 360° photo's view is NaN."""
        if not self.half_field:
            zooms, shifts = self.zooms_and_shifts(size)
            return points * zooms + shifts
        middle = np.array([self.left + self.right, self.top + self.bottom]) / 2
        shares = (points + 0.5) / (self.width, self.height) - middle
        across, down = 2 * math.pi * shares[:, 0], math.pi * shares[:, 1]
        ahead = np.where(np.cos(across) > 0.2, np.cos(across), np.nan)
        flat = np.column_stack([np.sin(across) / ahead, np.tan(down) / ahead])
        found: Points = flat * (size[0] / 2 / self.half_field) + (np.array(size) - 1) / 2
        return found


NO_SOURCE = Source.whole((1, 1))


class Piece(NamedTuple):
    """A whole photo, a part of a wide one, or a still of a video."""

    pixels: Pixels
    source: Source
