"""The trainer's one way into the engine, so that what it measures is what a device does."""

import math
import threading
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint._core import BLOCK, DIMENSIONS, EDGES, EXTRACTOR, FORMAT, LEAF, POSITION_RANGE
from placeprint._core import LIKELY as LIKELY
from placeprint._core import PRINTED as PRINTED
from placeprint._core import SCORER as SCORER
from placeprint._core import SURE as SURE
from placeprint._core import TRAINING_VIEWS as TRAINING_VIEWS
from placeprint._core import WEAK_SCORE as WEAK_SCORE
from placeprint._core import baselines as baselines
from placeprint._core import camera_move as camera_move
from placeprint._core import careless_view as careless_view
from placeprint._core import map_poses as map_poses
from placeprint._core import pack_blocks as pack_blocks
from placeprint._core import pack_place as pack_place
from placeprint._core import read_lessons as read_lessons
from placeprint._core import signatures_by_part as signatures_by_part
from placeprint._core import strangers_of as strangers_of
from placeprint._core import working_size as working_size
from placeprint.model import Model
from placeprint.narrowing import Scope
from placeprint.pictures.frames import Frame, Pixels
from placeprint.result import Result
from placeprint.sessions import Sessions, Voter

__all__ = ["BLOCK", "DIMENSIONS", "EDGES", "EXTRACTOR", "FORMAT", "LEAF", "POSITION_RANGE"]

Projected = NDArray[np.int8]
"""(n, 48): descriptors after the projection, each of length `_core.LENGTH`."""
Poses = NDArray[np.float32]
"""(n, 4): x, y, sigma and angle, in a working picture's pixels and in radians."""
Signature = NDArray[np.int16]
"""(words, 3), or a stack of those."""
Homography = NDArray[np.float64]
"""(3, 3)"""
Value = TypeVar("Value", np.uint8, np.int8)

_MARGIN = 20
_local = threading.local()

NETWORK = resources.files(__package__).joinpath("network.onnx").read_bytes()
"""The one that new models get. `python -m placeprint_bench.network` trains it."""


def _workspace() -> _core.Workspace:
    workspace: _core.Workspace = getattr(_local, "workspace", None) or _core.Workspace()
    _local.workspace = workspace
    return workspace


def _loaded(
    queries: Projected, poses: Poses | None = None, size: tuple[int, int] = (1, 1)
) -> _core.Workspace:
    workspace = _workspace()
    workspace.clear()
    workspace.load(queries, poses, *size)
    return workspace


def find_keypoints(
    pixels: Pixels, size: tuple[int, int], count: int, upright: bool = True
) -> tuple[Poses, NDArray[np.uint8]]:
    """The best keypoints of a picture at a working size, and their (n, 128) descriptors."""
    workspace = _workspace()
    workspace.shrink(pixels, *size)
    workspace.detect(upright)
    workspace.describe(count)
    return workspace.keypoints(), workspace.descriptors()


class View(NamedTuple, Generic[Value]):
    """Keypoints as the device would find them in one picture, best first."""

    poses: Poses
    """In the photo's working picture, also if they were found in a synthetic view of it."""
    descriptors: NDArray[Value]
    """(n, 128) uint8, or (n, 48) int8 once projected."""
    sightings: NDArray[np.int32]
    """The views that each was found in: 1, unless views have been merged."""
    printed: NDArray[np.bool_]
    """Whether each lies on text, a code or the like."""


def describe_views(
    pixels: Pixels, size: tuple[int, int], count: int, seed: int
) -> tuple[
    tuple[View[np.uint8], ...], tuple[View[np.uint8], ...], View[np.uint8], NDArray[np.uint16]
]:
    """The upright and the turning keypoints of a photo and of `count` synthetic views, and the
    photo's details and edge map."""
    *kinds, details, edge_map = _core.describe_views(pixels, size, count, seed)
    upright, turning = (tuple(View(*view) for view in views) for views in kinds)
    return upright, turning, View(*details), edge_map


def merge_photos(
    photos: Sequence[tuple[Sequence[View[np.int8]], Homography]],
) -> tuple[View[np.int8], NDArray[np.float64]]:
    """Merges the detections of each point in these photos' views into one keypoint. Each photo
    comes with its homography into a common frame. Also returns each keypoint's importance, scaled
    so that the mean detection adds 1."""
    arrays, importance = _core.merge_photos(photos)
    spots = View(*arrays)
    return spots, importance * (spots.sightings.sum() / max(importance.sum(dtype=float), 1e-9))


def seed_of(*numbers: int) -> int:
    """One seed for the engine's synthetic views, from any numbers."""
    return int(np.random.SeedSequence(numbers).generate_state(1)[0])


def overlay_of(pictures: Sequence[Pixels]) -> Pixels:
    """A mask of what never moves in one camera's pictures, which is empty if there is nothing."""
    overlay = _core.Overlay()
    for picture in pictures:
        overlay.learn(picture)
    return overlay.mask()


def without_overlay(pixels: Pixels, mask: Pixels) -> Pixels:
    """With that painted over, if the picture has the shape that the mask is for."""
    hidden = _core.hide_overlay(pixels, mask)
    return pixels if hidden is None else hidden


def find_cells(pixels: Pixels, size: tuple[int, int]) -> NDArray[np.uint16]:
    """The network's cells of a photo at its working size, as a model stores them."""
    network: _core.Network = getattr(_local, "network", None) or _core.Network(NETWORK)
    _local.network = network
    return network.stored(pixels, *size)


def cell_words(network: bytes, leaves: int) -> int:
    """The 16-bit words that a photo's cells take, if so many leaves of them are kept."""
    return _core.Network(network).head_words + leaves * _core.CELL_LEAF_WORDS


class Projector:
    def __init__(self, matrix: NDArray[np.int16], offset: NDArray[np.int32]) -> None:
        self._projection = _core.Projection(matrix, offset)

    def __call__(self, descriptors: NDArray[np.uint8]) -> Projected:
        return _workspace().project(self._projection, descriptors)


def as_stored(rows: Projected) -> Projected:
    """Descriptors after rounding to the 4-bit codes that a model stores."""
    whole = np.resize(rows, (-(-len(rows) // BLOCK) * BLOCK, DIMENSIONS))
    return _core.unpack_blocks(pack_blocks(whole))[: len(rows)]


class KdTree(NamedTuple):
    codes: NDArray[np.uint8]
    """(blocks, 384)"""
    splits: NDArray[np.int8]
    """(blocks, 2)"""
    order: NDArray[np.int32]
    """(16 * blocks,): the row of the input that each stored keypoint came from."""


def pack_tree(rows: Projected) -> KdTree:
    return KdTree(*_core.pack_tree(rows))


def nearest(
    queries: Projected, trees: Sequence[KdTree], margin: int = _core.WHOLE_TREE
) -> tuple[NDArray[np.intp], NDArray[np.int16]]:
    """(queries, trees) each: the nearest row of each tree's input, and its distance."""
    rows = np.empty((len(queries), len(trees)), np.intp)
    distances = np.empty(rows.shape, np.int16)
    searchable = [_core.Tree(tree.codes, tree.splits) for tree in trees]
    for first in range(0, len(queries), 2048):
        batch = slice(first, first + 2048)
        workspace = _loaded(queries[batch])
        for column, tree in enumerate(trees):
            found, distances[batch, column] = workspace.search(searchable[column], margin)
            rows[batch, column] = tree.order[found]
    return rows, distances


class References:
    """The first `words` rows are a codebook. The rest have profiles, whose bins end at `edges`."""

    def __init__(self, rows: Projected, words: int, edges: NDArray[np.int16] | None = None) -> None:
        edges = np.zeros((EDGES, len(rows) - words), np.int16) if edges is None else edges
        self._references = _core.References(pack_blocks(rows), edges, words)

    def profiles(self, queries: Projected) -> NDArray[np.float32]:
        """(1, features)"""
        return _loaded(queries).measure(self._references, 0)[0]

    def signature(self, queries: Projected, assignments: int) -> Signature:
        """Too many keypoints are thinned evenly."""
        thinned = queries[:: len(queries) // _core.MAX_QUERIES + 1]
        return _loaded(thinned).measure(self._references, assignments)[1]


def similarities(queries: Signature, stored: Signature) -> Iterator[NDArray[np.float64]]:
    """For each query, its similarity to each stored signature, from 0 to 1."""
    by_part = _core.Signatures(signatures_by_part(stored), *stored.shape[:2])
    return (_workspace().compare(by_part, query) for query in queries)


class Match(NamedTuple):
    evidence: float
    inliers: NDArray[np.int32]
    """Rows of the queries."""
    outline: NDArray[np.float32]
    """(4, 2): where the matched photo's corners fall among the queries."""
    same_view: Homography | None
    """The map from the queries into the matched photo, if the two show the same view."""


class Matcher:
    """Matching and geometry alone, on keypoints that are already there."""

    def __init__(self, library: Sequence[NDArray[np.integer]], background: KdTree) -> None:
        self._library = _core.Library(*library)
        self._background = _core.Tree(background.codes, background.splits)

    def match(
        self, queries: Projected, poses: Poses, size: tuple[int, int], places: Sequence[int]
    ) -> list[Match]:
        workspace = _loaded(queries, poses, size)
        return [
            Match(*workspace.match(self._library, self._background, p, _MARGIN)) for p in places
        ]

    def rarities(self, place: int) -> NDArray[np.uint8]:
        """Of each of a place's keypoints, in their stored order, as their traits hold it."""
        return _workspace().rate(self._library, self._background, place)


def rarity_of(traits: NDArray[np.uint8]) -> NDArray[np.float64]:
    """From 0, for one of many like windows, to 1 for a thing that the photo shows once."""
    return traits % _core.PRINTED / (_core.PRINTED - 1)


def with_less_rarity(traits: NDArray[np.uint8], share: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Each keypoint keeps its `share` of its rarity."""
    rarity = traits % _core.PRINTED
    return np.asarray(traits - rarity + (rarity * share).astype(np.uint8))


def in_steps(measurements: NDArray[np.float32]) -> NDArray[np.float32]:
    """As the engine hands them to the scorer's trees."""
    return np.asarray(np.floor(measurements * np.float32(_core.MEASUREMENT_STEPS)))


class Verified(NamedTuple):
    """A place that the engine has matched to a frame."""

    place: int
    evidence: float
    measurements: NDArray[np.float32]
    """In the order of `_core.MEASUREMENTS`, with NaN for those that are missing."""


class Examined(NamedTuple):
    result: Result
    verified: list[Verified]


class SelfTest(NamedTuple):
    quality: float
    """The place's own score, in careless views that it was not trained on."""
    alike: list[int]
    """The places that its photos were taken for, when it was left out."""
    twins: list[int]
    """Those that tied with it on every one of its photos."""


class Engine:
    """The whole engine on a model's bytes, with no clock. Threads can share one."""

    def __init__(self, data: bytes, voter: Voter | None = None) -> None:
        self.model = Model(data)
        self._voter = voter
        self._sessions = Sessions(self.model, voter)

    def recognize(self, frame: Frame, only: NDArray[np.int32] | None = None) -> Result:
        """With `only`, as if the model had no other places."""
        scope = Scope(only, no_rivals=True)
        return self._sessions.run(frame, 0, math.inf, self.model.core.defaults[1], scope)

    def examine(self, frame: Frame, only: NDArray[np.int32] | None = None) -> Examined:
        """As `recognize`, but also gives each verified candidate's measurements."""
        session, least = self._sessions.take(), self.model.core.defaults[1]
        found = session.recognize(*frame, math.inf, least, only, no_rivals=True)
        verified = [Verified(*row) for row in session.candidates()]
        self._sessions.give_back(session)
        return Examined(self._sessions.result_of(found, 0, 0), verified)

    def meet_strangers(
        self, place: int, photo: View[np.uint8], size: tuple[int, int]
    ) -> tuple[float, list[tuple[int, float]]]:
        """A place's evidence in the mirror image of its photo, and the evidence for the most
        similar other places in that photo."""
        return _core.meet_strangers(self.model.core, place, photo, size)

    def self_test(self, place: int, photos: Sequence[Pixels], seed: int) -> SelfTest:
        session = self._sessions.take()
        test = SelfTest(*session.self_test(place, photos, seed))
        self._sessions.give_back(session)
        return test

    def cues(self, frame: Frame) -> tuple[list[float], list[float]]:
        """For each place, the signatures' similarity and the trees' votes."""
        session = _core.Session(self.model.core, self._voter)
        session.recognize(*frame, math.inf, 1)
        return session.cues()
