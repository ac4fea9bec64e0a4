"""Descriptors and poses in the quantized, blocked form that the core reads (docs/format.md)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint._core import BLOCK, DIMENSIONS, LEAF

Projected = NDArray[np.int8]
"""(n, 48): descriptors after the projection, each of length `_core.LENGTH`."""
Poses = NDArray[np.float32]
"""(n, 4): x, y, sigma and angle, in a working picture's pixels and in radians."""

POSITION_RANGE = (-320.0, 958.0)
"""What a stored x or y can hold. A photo's own 640 pixels lie in the middle."""


class PackedTree(NamedTuple):
    codes: NDArray[np.uint8]
    """(blocks, 384)"""
    splits: NDArray[np.int8]
    """(blocks, 2)"""
    order: NDArray[np.intp]
    """(16 * blocks,): the row of the input that each stored keypoint came from."""

    def searchable(self) -> _core.Tree:
        return _core.Tree(self.codes, self.splits)


def quantize(projected: Projected) -> NDArray[np.uint8]:
    """Codes from 0 to 15; code c stands for 8c - 60."""
    return np.asarray(np.clip((projected.astype(np.int16) + 64) >> 3, 0, 15), np.uint8)


def to_length(vectors: NDArray[np.floating]) -> Projected:
    """Scale rows to the length of a projected descriptor."""
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    scaled: Projected = np.rint(vectors * (_core.LENGTH / lengths)).astype(np.int8)
    return scaled


def pack_blocks(codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(16 * blocks, 48) codes as (blocks, 384) bytes: [quad of dimensions][keypoint][2]."""
    quads = codes.reshape(-1, BLOCK, DIMENSIONS // 4, 2, 2).transpose(0, 2, 1, 3, 4)
    packed = np.ascontiguousarray(quads[..., 0, :] | quads[..., 1, :] << 4)
    return packed.reshape(-1, BLOCK * DIMENSIONS // 2)


def pack_tree(projected: Projected) -> PackedTree:
    """Build a kd-tree, cutting each node's widest dimension. The last block fills with repeats."""
    blocks = -(-len(projected) // BLOCK)
    codes = quantize(projected)
    order = np.resize(np.arange(len(projected)), blocks * BLOCK)
    splits = np.zeros((blocks, 2), np.int8)
    nodes = [(0, -(-len(order) // LEAF))]
    while nodes:
        first, end = nodes.pop()
        if end - first < 2:
            continue
        middle = (first + end) // 2
        members = order[first * LEAF : end * LEAF]
        values = codes[members].astype(np.int32)
        dimension = np.argmax(len(values) * (values**2).sum(0) - values.sum(0) ** 2)
        members[:] = members[np.argsort(projected[members, dimension], kind="stable")]
        around = codes[order[middle * LEAF - 1 : middle * LEAF + 1], dimension]
        splits[middle * LEAF // BLOCK] = dimension, 4 * int(around.sum()) - 60
        nodes += [(first, middle), (middle, end)]
    return PackedTree(pack_blocks(codes[order]), splits, order)


def pack_poses(poses: Poses) -> NDArray[np.uint32]:
    """x and y in steps of 1.25 pixels, sigma in eighths of an octave, the angle in 64ths."""
    x, y = np.rint((poses[:, :2].T - POSITION_RANGE[0]) / 1.25).clip(0, 1023).astype(np.uint32)
    scale = np.rint(8 * np.log2(2 * poses[:, 2])).clip(0, 63).astype(np.uint32)
    angle = (np.rint(poses[:, 3] * (32 / np.pi)) % 64).astype(np.uint32)
    packed: NDArray[np.uint32] = x | y << 10 | scale << 20 | angle << 26
    return packed


def nearest(
    queries: Projected, trees: list[PackedTree], margin: int = _core.WHOLE_TREE
) -> tuple[NDArray[np.intp], NDArray[np.int16]]:
    """(queries, trees) each: the nearest row of each tree's input, and its distance."""
    rows = np.empty((len(queries), len(trees)), np.intp)
    distances = np.empty(rows.shape, np.int16)
    searchable = [tree.searchable() for tree in trees]
    workspace = _core.Workspace()
    for first in range(0, len(queries), 2048):
        batch = slice(first, first + 2048)
        workspace.clear()
        workspace.load(queries[batch])
        for column, tree in enumerate(trees):
            found, distances[batch, column] = workspace.search(searchable[column], margin)
            rows[batch, column] = tree.order[found]
    return rows, distances
