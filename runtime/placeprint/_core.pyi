"""The C++ kernels. Deadlines are in the milliseconds of `now_ms`."""

import numpy as np
from numpy.typing import NDArray

SIMD_PATHS: list[str]
DIMENSIONS: int
LENGTH: int
BLOCK: int
LEAF: int
EDGES: int
MAX_QUERIES: int
MAX_SIDE: int
MAX_WORKING_PIXELS: int
WHOLE_TREE: int

def now_ms() -> float: ...

class Projection:
    def __init__(self, matrix: NDArray[np.int16], offset: NDArray[np.int32]) -> None: ...

class References:
    def __init__(self, codes: NDArray[np.uint8], edges: NDArray[np.int16], words: int) -> None: ...

class Signatures:
    def __init__(self, rows: NDArray[np.int16], words: int) -> None: ...

class Tree:
    def __init__(self, codes: NDArray[np.uint8], splits: NDArray[np.int8]) -> None: ...

class Library:
    def __init__(
        self,
        codes: NDArray[np.uint8],
        splits: NDArray[np.int8],
        poses: NDArray[np.uint32],
        photos: NDArray[np.uint8],
        place_blocks: NDArray[np.int32],
        place_photos: NDArray[np.int32],
        photo_sizes: NDArray[np.int16],
    ) -> None: ...

class Workspace:
    simd: str
    def __init__(self, simd: str | None = None) -> None: ...
    def shrink(
        self,
        pixels: NDArray[np.uint8],
        width: int,
        height: int,
        rows: int = 16,
        deadline: float = ...,
    ) -> bool: ...
    def detect(self, deadline: float = ...) -> bool: ...
    def describe(
        self, count: int, projection: Projection | None = None, deadline: float = ...
    ) -> tuple[int, int]:
        """The keypoints described so far, and how many there are in all."""
    def project(
        self, projection: Projection, descriptors: NDArray[np.uint8]
    ) -> NDArray[np.int8]: ...
    def clear(self) -> None: ...
    def load(
        self,
        projected: NDArray[np.int8],
        keypoints: NDArray[np.float32] | None = None,
        width: int = 640,
        height: int = 640,
    ) -> None:
        """Add queries that were found elsewhere."""
    def measure(
        self, references: References, assignments: int, deadline: float = ...
    ) -> tuple[NDArray[np.float32], NDArray[np.int16], int] | None:
        """The profiles, the signature and the words that it holds."""
    def compare(
        self, signatures: Signatures, signature: NDArray[np.int16], deadline: float = ...
    ) -> NDArray[np.int32] | None: ...
    def search(
        self, tree: Tree, margin: int = ...
    ) -> tuple[NDArray[np.int32], NDArray[np.int16]]: ...
    def verify(
        self,
        library: Library,
        background: Tree,
        places: list[int],
        margin: int,
        keypoints: int = ...,
        deadline: float = ...,
    ) -> list[
        tuple[int, float, tuple[float, float], tuple[float, float], tuple[float, ...], bytes]
    ]:
        """The fields of a `Verdict` for each place."""
    def positions(self, inliers: bytes, zoom_x: float, zoom_y: float) -> NDArray[np.float64]: ...
    def plane(self, octave: int = -1, layer: int = 0) -> NDArray[np.int16]:
        """A layer of the pyramid, or the picture itself, in 64ths of a grey level."""
    def keypoints(self) -> NDArray[np.float32]: ...
    def descriptors(self) -> NDArray[np.uint8]: ...
