"""The C++ engine, and its kernels one by one for the trainer and the tests."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

FORMAT: int
EXTRACTOR: int
TOO_NEW: int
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
PRINTED: int
CELL_LENGTH: int
CELL_LEAF_WORDS: int
POSITION_RANGE: tuple[float, float]

MAX_KEYFRAMES: int

class Map:
    def __init__(self, stock: Model, limit: int) -> None: ...
    def see(
        self,
        pixels: NDArray[np.uint8],
        size: tuple[int, int],
        budget_ms: float,
        least: float,
        seconds: float,
        add: bool,
    ) -> tuple[int, Any, int]: ...
    def query(
        self,
        pixels: NDArray[np.uint8],
        size: tuple[int, int],
        budget_ms: float,
        least: float,
        before: int,
    ) -> tuple[int, Any, int]: ...
    def add(self, pixels: NDArray[np.uint8], size: tuple[int, int]) -> int: ...
    def keyframes(self) -> list[int]: ...
    def set_name(self, keyframe: int, name: str | None, info: str | None) -> None: ...
    def named(self, keyframe: int) -> tuple[str, str] | None: ...
    def candidates(self) -> list[tuple[int, float, list[float]]]: ...
    def load(self, offset: int, data: bytes) -> int: ...
    def unsaved(self) -> tuple[int, list[memoryview], bytes] | None: ...
    def saved(self) -> None: ...

class Overlay:
    def learn(self, pixels: NDArray[np.uint8]) -> None: ...
    def mask(self) -> NDArray[np.uint8]: ...

def hide_overlay(
    pixels: NDArray[np.uint8], mask: NDArray[np.uint8]
) -> NDArray[np.uint8] | None: ...
def now_ms() -> float: ...

class Model:
    names: tuple[str, ...]
    useful_side: int
    defaults: tuple[float, float]
    """The budget and the least confidence."""
    def __init__(self, data: bytes) -> None:
        """Raises a ValueError that holds the cause and the status."""
    def info(self, place: int) -> str: ...
    def manifest(self) -> str: ...
    def twins(self) -> list[tuple[int, int]]: ...
    def array_bytes(self, name: str) -> int: ...
    def counts(self) -> tuple[list[int], list[int]]:
        """Each place's keypoints, and its views."""
    def trees(self) -> bytes: ...

class Session:
    def __init__(
        self,
        model: Model,
        vote: Callable[[NDArray[np.float32]], NDArray[np.float32]] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None: ...
    def recognize(
        self,
        pixels: NDArray[np.uint8],
        size: tuple[int, int],
        budget_ms: float,
        min_confidence: float,
        only: NDArray[np.int32] | None = None,
        vicinity: tuple[float, float, float] | None = None,
        no_rivals: bool = False,
        pointing: tuple[tuple[float, float, float, float], bool] = ...,
    ) -> tuple[Any, ...]:
        """What `Sessions.run` makes a `Result` of."""
    def start_watch(self, hold: float, /) -> None: ...
    def watch(
        self,
        pixels: NDArray[np.uint8],
        size: tuple[int, int],
        budget_ms: float,
        min_confidence: float,
        only: NDArray[np.int32] | None,
        vicinity: tuple[float, float, float] | None,
        no_rivals: bool,
        pointing: tuple[tuple[float, float, float, float], bool],
        seconds: float,
    ) -> tuple[tuple[Any, ...], tuple[int, float, bool]]:
        """That, and the place to show, its confidence, and whether it was tracked."""
    def watch_result(
        self,
        place: int,
        confidence: float,
        undecided: bool,
        inliers: int,
        scores: list[tuple[int, float]],
        least: float,
        seconds: float,
        /,
    ) -> tuple[int, float, bool]: ...
    def cues(self) -> tuple[list[float], list[float]]: ...
    def candidates(self) -> list[tuple[int, float, NDArray[np.float32]]]:
        """Of the last frame: each one's place, evidence and measurements."""
    def self_test(
        self, place: int, photos: Sequence[NDArray[np.uint8]], seed: int, /
    ) -> tuple[float, list[int], list[int]]:
        """Its quality, the places that it is taken for, and its twins."""

MEASUREMENTS: dict[str, int]
"""In their order, each with 1 if it may only raise the probability, -1 if only lower it, or 0."""
MEASUREMENT_STEPS: float
LOG_ODDS_STEPS: float
SCORER: bytes
"""The engine's own, as a model stores it."""
SURE: float
LIKELY: float
WEAK_SCORE: float

def log_odds(model: Model, measurements: NDArray[np.float32], /) -> NDArray[np.float32]: ...
def strangers_of(mirrored: float, gathered: Sequence[float], /) -> tuple[float, float, float]: ...

TAUGHT_HEADER: int
LESSON_SIDE: int
MAX_TAUGHT_PHOTOS: int
MAX_TAUGHT_BYTES: int

_Keypoints: TypeAlias = tuple[
    NDArray[np.float32], NDArray[Any], NDArray[np.int32], NDArray[np.bool_]
]
"""Poses, descriptors, how often each was sighted, and whether it lies on print."""
_Photo: TypeAlias = tuple[
    tuple[int, int], _Keypoints, _Keypoints, NDArray[np.uint16], NDArray[np.uint16]
]
"""Its size, its upright keypoints, those at their own angles, its edge map and its cells."""

_Homography: TypeAlias = NDArray[np.float64]
TRAINING_VIEWS: int

def camera_move(
    size: tuple[int, int],
    zoom: float,
    yaw: float,
    pitch: float,
    roll: float,
    shift: tuple[float, float],
    /,
) -> _Homography:
    """From a flat picture to its image, of the same size, after the move. Angles are in degrees."""

def map_poses(poses: NDArray[np.float32], move: _Homography, /) -> NDArray[np.float32]: ...
def describe_views(
    pixels: NDArray[np.uint8], size: tuple[int, int], count: int, seed: int, /
) -> tuple[list[_Keypoints], list[_Keypoints], _Keypoints, NDArray[np.uint16]]:
    """Each view's upright keypoints and turning ones, and the photo's details and edge map."""

def careless_view(
    pixels: NDArray[np.uint8], size: tuple[int, int], seed: int, /
) -> tuple[NDArray[np.uint8], _Homography]:
    """The view, and the map into it from the photo at the working `size`."""

def merge_photos(
    photos: Sequence[tuple[Sequence[_Keypoints], _Homography]], /
) -> tuple[_Keypoints, NDArray[np.float32]]: ...
def pack_place(
    descriptors: NDArray[np.int8],
    poses: NDArray[np.float32],
    photos: NDArray[np.uint8],
    traits: NDArray[np.uint8],
    upright: int,
    /,
) -> tuple[
    NDArray[np.uint8],
    NDArray[np.int8],
    NDArray[np.uint32],
    NDArray[np.uint8],
    NDArray[np.uint8],
    int,
]:
    """Codes, splits, poses, photos, traits, and the blocks of turning keypoints."""

def meet_strangers(
    model: Model, place: int, photo: _Keypoints, size: tuple[int, int], /
) -> tuple[float, list[tuple[int, float]]]: ...
def baselines(
    stored: NDArray[np.int16],
    places: NDArray[np.int32],
    frames: NDArray[np.int16],
    frame_places: NDArray[np.int32],
    /,
) -> NDArray[np.float32]:
    """Each stored signature's usual similarity to the frames of other places."""

def with_taught(model: Model, data: bytes | bytearray) -> Model: ...
def teach(
    model: Model,
    name: str,
    info: str | None,
    photos: Sequence[tuple[NDArray[np.uint8], tuple[int, int]]],
    names: Sequence[bytes],
) -> tuple[Model, int, float, bool, list[int], list[int], int, bytes, bytes]:
    """The new model; the place, quality, plain, alike and twins; offset, lesson and header."""

def with_cache(model: Model, data: bytes | bytearray) -> Model: ...
def save_cache(model: Model, write: Callable[[bytes], object]) -> None: ...
def uncached_photos(model: Model) -> int: ...
def forget(name: str, data: bytearray) -> bytearray: ...
def read_lessons(
    data: bytearray, network: bytes, /
) -> list[tuple[str, str, list[str], int, list[_Photo]]]:
    """Name, info, twins, quality and photos."""

def taught_photos(model: Model, place: int) -> int: ...
def working_size(width: int, height: int, side: float, enlargement: float) -> tuple[int, int]: ...
def pack_blocks(rows: NDArray[np.int8]) -> NDArray[np.uint8]: ...
def unpack_blocks(blocks: NDArray[np.uint8]) -> NDArray[np.int8]: ...
def pack_tree(
    rows: NDArray[np.int8],
) -> tuple[NDArray[np.uint8], NDArray[np.int8], NDArray[np.int32]]: ...
def signatures_by_part(rows: NDArray[np.int16]) -> NDArray[np.int16]: ...

class Projection:
    def __init__(self, matrix: NDArray[np.int16], offset: NDArray[np.int32]) -> None: ...

class References:
    def __init__(self, codes: NDArray[np.uint8], edges: NDArray[np.int16], words: int) -> None: ...

class Signatures:
    def __init__(self, by_part: NDArray[np.int16], count: int, words: int) -> None: ...

class Tree:
    def __init__(self, codes: NDArray[np.uint8], splits: NDArray[np.int8]) -> None: ...

class Library:
    def __init__(self, *arrays: NDArray[np.integer]) -> None:
        """Those of the trainer's `PackedLibrary`."""

class Network:
    head_words: int
    def __init__(self, onnx: bytes, simd: str | None = None) -> None: ...
    def stored(self, pixels: NDArray[np.uint8], width: int, height: int, /) -> NDArray[np.uint16]:
        """The cells of a photo at this working size, as a model stores them."""

    def run(
        self, pixels: NDArray[np.uint8], width: int, height: int, /
    ) -> tuple[NDArray[np.int16], NDArray[np.int8], NDArray[np.int16]]:
        """The network's input with its margin, and each cell's descriptor and worth."""

class Workspace:
    simd: str
    def __init__(self, simd: str | None = None) -> None: ...
    def shrink(
        self, pixels: NDArray[np.uint8], width: int, height: int, rows: int = 16
    ) -> None: ...
    def detect(self, upright: bool = False) -> None: ...
    def turn(self, angle: int) -> None:
        """Describe afresh at this angle, in 512ths of a turn, or if negative at each one's own."""
    def describe(self, count: int) -> tuple[int, int]:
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
        self, references: References, assignments: int
    ) -> tuple[NDArray[np.float32], NDArray[np.int16], int]:
        """The profiles, the signature and the words that it holds."""
    def compare(
        self, signatures: Signatures, signature: NDArray[np.int16]
    ) -> NDArray[np.float64]: ...
    def search(
        self, tree: Tree, margin: int = ...
    ) -> tuple[NDArray[np.int32], NDArray[np.int16]]: ...
    def match(
        self, library: Library, background: Tree, place: int, margin: int
    ) -> tuple[float, NDArray[np.int32], NDArray[np.float32], _Homography | None]:
        """The fields of the trainer's `Match`."""
    def rate(self, library: Library, background: Tree, place: int) -> NDArray[np.uint8]: ...
    def edge_map(self) -> NDArray[np.uint16]: ...
    def plane(self, octave: int = -1, layer: int = 0) -> NDArray[np.int16]:
        """A layer of the pyramid, or the picture itself, in 64ths of a grey level."""
    def keypoints(self) -> NDArray[np.float32]: ...
    def descriptors(self) -> NDArray[np.uint8]: ...
