"""Discriminative keypoints of one place, by binary AdaBoost.

Chin and Suter cite Opelt et al. for this step. One place stands against the rest, and each weak
learner is a keypoint with a threshold on its least distance to a photo's descriptors.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class WeakLearners(NamedTuple):
    """(rounds,) each. A learner says yes where the least distance is at most its threshold."""

    keypoints: NDArray[np.intp]
    thresholds: NDArray[np.float64]
    alphas: NDArray[np.float64]

    def confidence(self, least: NDArray[np.floating]) -> float:
        """The weighted share of learners that say yes, given each one's least distance."""
        return float(self.alphas @ (least <= self.thresholds) / max(self.alphas.sum(), 1e-12))


def boost_keypoints(
    least: NDArray[np.number], positive: NDArray[np.bool_], rounds: int
) -> WeakLearners:
    """`least` is (keypoints, photos). Each keypoint is chosen at most once.

    The place's photos and the rest start with half the weight each. A threshold lies halfway
    between two photos. An error of 0 counts as half of one photo's, so that alpha stays finite.
    """
    order = np.argsort(least, axis=1, kind="stable")
    ordered = np.take_along_axis(least, order, 1).astype(np.float64)
    following = np.column_stack([ordered[:, 1:], ordered[:, -1] + 1e-6])
    barred = np.where(following > ordered, 0, np.inf).astype(np.float32)
    weights = np.where(positive, 0.5 / max(positive.sum(), 1), 0.5 / max((~positive).sum(), 1))
    least_error = weights.min() / 2
    chosen = []
    for _ in range(min(rounds, len(least))):
        weights /= weights.sum()
        # Moving the threshold past a photo mends a miss, or makes a false alarm.
        steps = np.where(positive, -weights, weights).astype(np.float32)
        errors = np.cumsum(steps[order], axis=1) + barred
        # Of equally good learners, the one with the widest gap around its threshold.
        ties = np.flatnonzero(errors <= errors.min() + 1e-7)
        keypoint, cut = divmod(
            int(ties[np.argmax(following.flat[ties] - ordered.flat[ties])]), least.shape[1]
        )
        threshold = (ordered[keypoint, cut] + following[keypoint, cut]) / 2
        wrong = (least[keypoint] <= threshold) != positive
        error = float(np.clip(weights[wrong].sum(), least_error, 0.5))
        alpha = np.log((1 - error) / error)
        chosen.append((keypoint, threshold, alpha))
        weights = weights * np.exp(alpha * wrong)
        barred[keypoint] = np.inf
    keypoints, thresholds, alphas = np.array(chosen).reshape(-1, 3).T
    return WeakLearners(keypoints.astype(np.intp), thresholds, alphas)
