"""SIFT keypoints on their own, for callers who want nothing else."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.errors import ImageError, OptionError
from placeprint.pictures.frames import Pixels, as_frame

_KEPT_PIXELS = 1 << 21  # a thread keeps its workspace, of 18 bytes a pixel, up to this size
_local = threading.local()


@dataclass(frozen=True)
class Keypoints:
    """Keypoints, the most valuable first."""

    points: NDArray[np.float32]
    """(n, 2): x and y, with the centre of the top left pixel at (0, 0)."""
    scales: NDArray[np.float32]
    """(n,): sigma, in pixels."""
    angles: NDArray[np.float32]
    """(n,): radians, turning from +x towards +y."""
    descriptors: NDArray[np.uint8]
    """(n, 128): RootSIFT of length 512, to be compared by Euclidean distance."""

    def __len__(self) -> int:
        return len(self.points)


def extract_sift(grey: Pixels, max_keypoints: int = 600) -> Keypoints:
    """Find keypoints in a uint8 array at the size given, with no doubling."""
    if not isinstance(grey, np.ndarray):
        raise ImageError(f"A {type(grey).__name__} is not an array. Pass uint8 (height, width).")
    if not isinstance(max_keypoints, int | np.integer) or max_keypoints < 0:
        raise OptionError(f"max_keypoints is {max_keypoints!r}. Pass a whole number, 0 or more.")
    pixels, (width, height) = as_frame(grey, 0)
    if width * height > _core.MAX_WORKING_PIXELS:
        limit = _core.MAX_WORKING_PIXELS // 10**6
        raise ImageError(f"The array has over {limit} megapixels. Shrink it first.")

    workspace = getattr(_local, "workspace", None) or _core.Workspace()
    _local.workspace = workspace if width * height <= _KEPT_PIXELS else None
    workspace.shrink(pixels, width, height)
    workspace.detect()
    workspace.describe(min(int(max_keypoints), 2**31 - 1))
    found = workspace.keypoints()
    return Keypoints(found[:, :2].copy(), found[:, 2], found[:, 3], workspace.descriptors())
