"""The 8-bit pixels that the core reads, and how deeper ones become such."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]


class Frame(NamedTuple):
    pixels: Pixels
    """(height, width) grey or (height, width, 3) RGB, with any strides."""
    size: tuple[int, int]
    """The upright picture's own width and height. A large file's pixels are already shrunk."""


def top_bits(levels: NDArray[Any], brightest: int) -> Pixels:
    """The top 8 of the bits in use: the fewest of 8, 10, 12, 14 and 16 that hold `brightest`."""
    bits = max(8, (brightest.bit_length() + 1) // 2 * 2)
    pixels = np.empty(levels.shape, np.uint8)
    np.right_shift(levels, bits - 8, out=pixels, casting="unsafe")
    return pixels


def scaled(levels: NDArray[Any], white: float) -> Pixels:
    """From 0 to `white`, with whatever lies outside clipped."""
    levels = np.multiply(levels, 255 / white, dtype=np.float32)
    pixels: Pixels = np.rint(levels, out=levels).clip(0, 255, out=levels).astype(np.uint8)
    return pixels
