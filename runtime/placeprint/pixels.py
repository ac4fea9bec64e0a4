"""The 8-bit pixels that the core reads, and how deeper ones become such."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]


class Frame(NamedTuple):
    pixels: Pixels
    """(height, width) grey or (height, width, 3) RGB, with any strides."""
    size: tuple[int, int]
    """The upright picture's own width and height. A large file's pixels are already shrunk."""
