"""SAMME over CART trees on distance profiles, with a soft vote (Chin and Suter, section 4).

docs/method.md gives the departures from the paper, and what each gained.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from placeprint_trainer.shortlist.ensemble import Tree

DEPTH = 6
"""onnxruntime's loading time grows with the nodes, so leaves vote for many places instead."""
_REFERENCES_PER_TREE = 16
_FEATURES_PER_SPLIT = 12
"""Few choices at each split keep a tree from overfitting."""
_CLASSES = 64
"""More places than this are grouped at random for each tree, which keeps its cost level."""
_ROWS = 4000
_SHRINKAGE = 0.06
"""The learning rate of the weight update. Any one tree misses most views, so a full step would be
unstable."""
_VOTE_STEPS = 3
"""Whole-number votes for one nat of log-likelihood."""


def samme_alpha(error: float, places: int) -> float:
    """A weak learner's contribution: Chin and Suter's equation 10."""
    return float(np.log((1 - error) / error) + np.log(places - 1))


def boost(
    profiles: NDArray[np.int16],
    labels: NDArray[np.intp],
    places: int,
    rounds: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Tree, NDArray[np.float64]]]:
    """Each round's tree, and each reference's part in it. `profiles` is (views, 3, references)."""
    views, kinds, references = profiles.shape
    flat = profiles.reshape(views, -1)
    even = 1 / np.bincount(labels, minlength=places)[labels]
    weights, alphas = even / even.sum(), []
    for _ in range(rounds):
        own = rng.permutation(references)[:_REFERENCES_PER_TREE]
        columns = (np.arange(kinds)[:, None] * references + own).ravel()
        rows = rng.permutation(views)[:_ROWS]
        classes = rng.permutation(places) % _CLASSES
        cart = DecisionTreeClassifier(
            criterion="entropy",
            max_depth=DEPTH,
            max_features=_FEATURES_PER_SPLIT,
            min_samples_leaf=4,
            random_state=rng.integers(2**31),
        ).fit(flat[np.ix_(rows, columns)], classes[labels[rows]], weights[rows])
        nodes = _nodes_of(cart, columns)
        leaves = Tree(nodes, np.empty((0, 3), np.int32)).leaves(flat)

        # The share of each place's views in each leaf, against the mean share of all places.
        shares = np.bincount(leaves * places + labels, even, len(nodes) * places).reshape(
            -1, places
        )
        likelihood = np.log1p(shares / (2 * shares.mean(1, keepdims=True) + 0.02))
        missed = likelihood.argmax(1)[leaves] != labels
        error = float(np.clip(weights[missed].sum(), 1e-3, 1 - 1e-9))  # equation 9
        alphas.append(max(samme_alpha(error, max(places, 2)), 0.1))
        weights = weights * np.exp(_SHRINKAGE * alphas[-1] * missed)  # equation 11
        weights /= weights.sum()

        votes = np.rint(likelihood * _VOTE_STEPS * alphas[-1] / np.mean(alphas)).astype(np.int32)
        votes[leaves[0], labels[0]] = max(votes[leaves[0], labels[0]], 1)  # ONNX needs one weight
        leaf, place = np.nonzero(votes)
        gains = np.zeros(references)
        gains[own] = alphas[-1] * cart.feature_importances_.reshape(kinds, -1).sum(0)
        yield (
            Tree(nodes, np.column_stack([leaf, place, votes[leaf, place]]).astype(np.int32)),
            gains,
        )


def _nodes_of(cart: DecisionTreeClassifier, columns: NDArray[np.intp]) -> NDArray[np.int32]:
    tree = cart.tree_
    itself, is_leaf = np.arange(tree.node_count), tree.children_left < 0
    splits = np.column_stack(
        [columns[tree.feature], np.floor(tree.threshold), tree.children_left, tree.children_right]
    )
    return np.where(is_leaf[:, None], np.outer(itself, [0, 0, 1, 1]), splits).astype(np.int32)
