"""The boosted trees as plain arrays, and their vote (Chin and Suter, equation 13)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


class Tree(NamedTuple):
    nodes: NDArray[np.int32]
    """(n, 4): feature, threshold, and the nodes for at most it and for over it. A leaf's two are
    itself. Profiles are whole numbers, so a threshold rounded down takes the same branches."""
    votes: NDArray[np.int32]
    """(m, 3): leaf, place and a whole weight, sorted by leaf."""

    def leaves(self, profiles: NDArray[np.number]) -> NDArray[np.int32]:
        """The leaf that each row of (rows, features) reaches."""
        return _descend(self.nodes, np.zeros((len(profiles), 1), np.int32), profiles)[:, 0]


@dataclass(frozen=True)
class Ensemble:
    """In the order boosted, so that any leading part is an ensemble too."""

    trees: list[Tree]
    places: int

    def leading(self, count: int) -> "Ensemble":
        return Ensemble(self.trees[:count], self.places)

    def renumbered(self, numbers: Mapping[int, int], places: int) -> "Ensemble":
        """For so many places. `numbers` leads from old ones to new, and the rest get no votes."""
        table = np.array([numbers.get(old, -1) for old in range(self.places)], np.int32)

        def moved(tree: Tree) -> Tree:
            votes = tree.votes.copy()
            votes[:, 1] = table[votes[:, 1]]
            kept = votes[:, 1] >= 0
            if not kept.any():  # ONNX needs one weight
                votes[0, 1], kept[0] = 0, True
            return Tree(tree.nodes, votes[kept])

        return Ensemble([moved(tree) for tree in self.trees], places)

    def predict(self, profiles: NDArray[np.number]) -> NDArray[np.float32]:
        """(rows, features) to (rows, places)."""
        nodes, roots, weights = self._joined
        leaves = _descend(nodes, np.tile(roots, (len(profiles), 1)), profiles)
        return np.array([weights[row].sum(0) for row in leaves], np.float32)

    def vote(self, profiles: NDArray[np.float32]) -> NDArray[np.float32]:
        """The votes for one frame. It stands in for onnxruntime before the trees are exported."""
        votes: NDArray[np.float32] = self.predict(profiles)[0]
        return votes

    @cached_property
    def _joined(self) -> tuple[NDArray[np.int32], NDArray[np.int32], sparse.csr_array]:
        roots = np.cumsum([0, *(len(tree.nodes) for tree in self.trees)]).astype(np.int32)
        pairs = list(zip(self.trees, roots, strict=False))
        nodes = np.concatenate([tree.nodes + np.array([0, 0, root, root]) for tree, root in pairs])
        leaf, place, weight = np.concatenate(
            [tree.votes + np.array([root, 0, 0]) for tree, root in pairs]
        ).T
        return (
            nodes,
            roots[:-1],
            sparse.csr_array((weight, (leaf, place)), shape=(len(nodes), self.places)),
        )


def _descend(
    nodes: NDArray[np.int32], at: NDArray[np.int32], profiles: NDArray[np.number]
) -> NDArray[np.int32]:
    while True:
        over = np.take_along_axis(profiles, nodes[at, 0], 1) > nodes[at, 1]
        below = nodes[at, 2 + over]
        if np.array_equal(below, at):
            return at
        at = below
