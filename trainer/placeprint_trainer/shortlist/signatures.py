"""Signatures: for each word of the codebook, the signs of the summed residuals of its keypoints."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.shortlist import signature_scales
from placeprint_trainer.packing import Projected, pack_blocks, quantize
from placeprint_trainer.views.keypoints import PhotoFeatures, thread_workspace

Signature = NDArray[np.int16]
"""(words, 3), or a stack of those."""

MAX_SIGNATURES = 6
"""Of a place. Each costs as much as a hundred keypoints."""


def as_references(
    rows: Projected, words: int, edges: NDArray[np.int16] | None = None
) -> _core.References:
    if edges is None:
        edges = np.zeros((_core.EDGES, len(rows) - words), np.int16)
    return _core.References(pack_blocks(quantize(rows)), edges, words)


def signature_of(
    views: Iterable[Projected], codebook: _core.References, assignments: int
) -> Signature:
    """One signature for all the views together. Too many keypoints are thinned evenly."""
    projected = np.concatenate(list(views))
    workspace = thread_workspace()
    workspace.clear()
    workspace.load(projected[:: len(projected) // _core.MAX_QUERIES + 1])
    measured = workspace.measure(codebook, assignments)
    assert measured is not None
    return measured[1]


def likeness_matrix(queries: Signature, stored: Signature) -> NDArray[np.float64]:
    """(queries, stored), from 0 to 1, as the runtime's shortlist has it."""
    workspace, lanes = thread_workspace(), _core.Signatures(stored, stored.shape[1])
    sums = np.array([workspace.compare(lanes, query) for query in queries]).reshape(
        len(queries), len(stored)
    )
    held = np.maximum((queries[:, :, 2] < 0).sum(1), 1)
    likeness: NDArray[np.float64] = sums * signature_scales(stored) / np.sqrt(held)[:, None]
    return likeness


def place_signatures(
    groups: Sequence[Sequence[PhotoFeatures[np.int8]]], codebook: _core.References
) -> Signature:
    """A signature for each of the largest groups of like photos, from all their keypoints."""
    return np.stack(
        [
            signature_of((view.descriptors for photo in group for view in photo.views), codebook, 1)
            for group in groups[:MAX_SIGNATURES]
        ]
    )


def signature_baselines(
    places: Sequence[Signature],
    photos: Sequence[tuple[int, Projected]],
    codebook: _core.References,
    assignments: int,
) -> list[NDArray[np.float32]]:
    """Each signature's mean likeness to photos of other places. Some resemble every photo."""
    counts = [len(signatures) for signatures in places]
    queries = np.stack(
        [signature_of([descriptors], codebook, assignments) for _, descriptors in photos]
    )
    other = np.array([place for place, _ in photos])[:, None] != np.repeat(
        np.arange(len(places)), counts
    )
    totals = (likeness_matrix(queries, np.concatenate(places)) * other).sum(0)
    return np.split(
        (totals / np.maximum(other.sum(0), 1)).astype(np.float32), np.cumsum(counts)[:-1]
    )
