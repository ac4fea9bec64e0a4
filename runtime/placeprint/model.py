"""A model in memory: what it holds, and how it is checked before the core may use it."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.settings import Settings


def _array(dtype: str, part: str) -> Any:
    return field(metadata={"dtype": dtype, "part": part})


@dataclass(frozen=True)
class Arrays:
    """Each array with its type in the file and the part it counts towards (docs/format.md)."""

    projection: NDArray[np.int16] = _array("I16", "projection")
    projection_offset: NDArray[np.int32] = _array("I32", "projection")
    references: NDArray[np.uint8] = _array("U8", "references")
    profile_edges: NDArray[np.int16] = _array("I16", "references")
    trees: NDArray[np.uint8] = _array("U8", "trees")
    signatures: NDArray[np.int16] = _array("I16", "signatures")
    signature_baselines: NDArray[np.float32] = _array("F32", "signatures")
    place_signatures: NDArray[np.int32] = _array("I32", "signatures")
    background: NDArray[np.uint8] = _array("U8", "background")
    background_splits: NDArray[np.int8] = _array("I8", "background")
    library: NDArray[np.uint8] = _array("U8", "library")
    library_splits: NDArray[np.int8] = _array("I8", "library")
    poses: NDArray[np.uint32] = _array("U32", "library")
    keypoint_photos: NDArray[np.uint8] = _array("U8", "library")
    place_blocks: NDArray[np.int32] = _array("I32", "library")
    place_photos: NDArray[np.int32] = _array("I32", "library")
    photo_sizes: NDArray[np.int16] = _array("I16", "library")

    def part_sizes(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for array in fields(self):
            part = array.metadata["part"]
            sizes[part] = sizes.get(part, 0) + getattr(self, array.name).nbytes
        return sizes


@dataclass(frozen=True)
class Model:
    places: tuple[str, ...]
    info: tuple[dict[str, Any], ...]
    """Each place's place.toml, or an empty table."""
    quality: tuple[int, ...]
    """For each place, the median evidence that its synthetic views gathered in training."""
    settings: Settings
    arrays: Arrays

    def profile_size(self) -> int:
        """How many numbers the trees take."""
        return self.arrays.profile_edges.size // _core.EDGES * (_core.EDGES + 1)

    def keypoint_counts(self) -> list[int]:
        return [int(blocks) * _core.BLOCK for blocks in np.diff(self.arrays.place_blocks)]


class CoreParts(NamedTuple):
    projection: _core.Projection
    references: _core.References
    signatures: _core.Signatures
    background: _core.Tree
    library: _core.Library


def core_parts(model: Model) -> CoreParts:
    """Hand the arrays to the core. Raises ValueError if any size or index in them is wrong."""
    a, count = model.arrays, len(model.places)
    if not count == len(model.info) == len(model.quality) == a.place_blocks.size - 1:
        raise ValueError("the names do not fit the library")
    if len(set(model.places)) != count:
        raise ValueError("two places have one name")
    if a.signatures.ndim != 3 or a.signatures.shape[2] != 3:
        raise ValueError("the signatures have the wrong shape")
    stored, words, _ = a.signatures.shape
    starts = a.place_signatures.astype(np.int64)
    if (
        starts.shape != (count + 1,)
        or (starts[0], starts[-1]) != (0, stored)
        or (np.diff(starts) < min(stored, 1)).any()
    ):
        raise ValueError("the places do not divide up the signatures")
    if a.signature_baselines.shape != (stored,) or not (abs(a.signature_baselines) <= 1).all():
        raise ValueError("the baselines do not fit the signatures")
    if a.place_blocks.ndim != 1 or words > 4096:
        raise ValueError("an array has the wrong shape")
    return CoreParts(
        _core.Projection(a.projection, a.projection_offset),
        _core.References(a.references, a.profile_edges, words),
        _core.Signatures(a.signatures, words),
        _core.Tree(a.background, a.background_splits),
        _core.Library(
            a.library,
            a.library_splits,
            a.poses,
            a.keypoint_photos,
            a.place_blocks,
            a.place_photos,
            a.photo_sizes,
        ),
    )
