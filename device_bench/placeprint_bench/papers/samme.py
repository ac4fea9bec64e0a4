"""An ensemble of trees on distance profiles, as written: Chin and Suter, section 4."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from placeprint_bench.papers.photo_set import Descriptors
from placeprint_bench.papers.profiles import distance_profiles
from placeprint_trainer.shortlist.boosted_trees import samme_alpha

ROUNDS = 100


class Round(NamedTuple):
    tree: int
    alpha: float


def grow_tree(
    profiles: NDArray[np.float32], labels: NDArray[np.intp], places: int
) -> DecisionTreeClassifier:
    """Section 4.1: one Gini CART on one reference's profiles, of depth ⌈log₂ N⌉, grown once.

    Equation 8 is printed without weights on the children. We weight them by their size, as CART
    does: unweighted, most splits would show no reduction at all.
    """
    depth = max(1, math.ceil(math.log2(places)))
    return DecisionTreeClassifier(max_depth=depth, random_state=0).fit(profiles, labels)


def relabel(
    leaves: NDArray[np.intp], labels: NDArray[np.intp], weights: NDArray[np.float64], places: int
) -> NDArray[np.intp]:
    """Equation 12: for each photo, the weightiest label in its leaf."""
    totals = np.bincount(leaves * places + labels, weights, (leaves.max() + 1) * places)
    predicted: NDArray[np.intp] = totals.reshape(-1, places).argmax(1)[leaves]
    return predicted


def samme(
    leaves: NDArray[np.intp], labels: NDArray[np.intp], places: int, rounds: int = ROUNDS
) -> list[Round]:
    """Table 1. `leaves` is (trees, photos). An error of 0 counts as 10⁻⁶, to keep alpha finite."""
    weights, chosen = np.full(len(labels), 1 / len(labels)), []
    leaves = np.array([np.unique(row, return_inverse=True)[1] for row in leaves])
    for _ in range(rounds):
        missed = np.array([relabel(row, labels, weights, places) != labels for row in leaves])
        errors = missed @ weights / weights.sum()  # equation 9
        best = int(np.argmin(errors))
        alpha = samme_alpha(max(errors[best], 1e-6), places)
        weights = weights * np.exp(alpha * missed[best])  # equation 11
        weights /= weights.sum()
        chosen.append(Round(best, alpha))
    return chosen


def soft_vote(alphas: NDArray[np.float64], contained: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Equation 13. `contained` is (rounds, places): whose photos the leaf reached holds."""
    votes: NDArray[np.float64] = alphas @ contained / max(alphas.sum(), 1e-12)
    return votes


@dataclass(frozen=True)
class ProfileEnsemble:
    references: Descriptors
    """One for each round."""
    trees: Sequence[DecisionTreeClassifier]
    alphas: NDArray[np.float64]

    def shortlist(self, photo: Descriptors) -> list[int]:
        """The top 10% of places, rounded up."""
        pairs = zip(self.trees, distance_profiles(self.references, photo)[:, None], strict=True)
        contained = np.array([cart.tree_.predict(profile).ravel() > 0 for cart, profile in pairs])
        ranking = np.argsort(-soft_vote(self.alphas, contained), kind="stable")
        return [int(place) for place in ranking[: math.ceil(len(ranking) / 10)]]
