"""Maximal figure-of-merit learning: gradient ascent on a smoothed macro-averaged F1.

Gao and Lim only cite the method, so the constants here are our own choices.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

_SOFTNESS = 20.0
"""How nearly the rivals' score is that of the best rival. Scores are about cosines."""
_SLOPE = 20.0
"""Of the sigmoid that turns a gap between scores into a count."""
_STEPS, _STEP_LENGTH = 150, 0.02


def smoothed_f1(
    scores: NDArray[np.floating],
    labels: NDArray[np.intp],
    softness: float = _SOFTNESS,
    slope: float = _SLOPE,
) -> tuple[float, NDArray[np.float64]]:
    """Macro-F1 and its gradient by the scores, which are (photos, places).

    A photo counts as accepted by a class to the degree sigmoid(slope * gap), where the gap is the
    class's score less log(mean(exp(softness * rival))) / softness over its rivals.
    """
    places = scores.shape[1]
    shifted = softness * (scores - scores.max(1, keepdims=True)).astype(np.float64)
    powers = np.exp(shifted)
    rivals = np.maximum(powers.sum(1, keepdims=True) - powers, 1e-12)
    accepted = expit(slope / softness * (shifted - np.log(rivals / (places - 1))))

    truth = np.eye(places)[labels]
    # F1 = 2 TP / (2 TP + FP + FN), and that divisor is all accepted plus all true.
    hits, divisor = (accepted * truth).sum(0), accepted.sum(0) + truth.sum(0)
    by_gap = 2 * (truth / divisor - hits / divisor**2) / places * slope * accepted * (1 - accepted)
    spread = by_gap / rivals
    gradient = by_gap - powers * (spread.sum(1, keepdims=True) - spread)
    return float((2 * hits / divisor).mean()), gradient


def train_linear(
    features: NDArray[np.float32], labels: NDArray[np.intp], places: int
) -> NDArray[np.float32]:
    """(features + 1, places), the last row being the bias. It starts from each place's mean."""
    extended = np.column_stack([features, np.ones(len(features), np.float32)])
    means = features.T @ np.eye(places, dtype=np.float32)[labels]
    weights: NDArray[np.float32] = np.vstack(
        [means / np.linalg.norm(means, axis=0), np.zeros(places, np.float32)]
    )
    for _ in range(_STEPS):
        gradient = extended.T @ smoothed_f1(extended @ weights, labels)[1].astype(np.float32)
        weights += _STEP_LENGTH * np.sqrt(places) * gradient / max(np.linalg.norm(gradient), 1e-12)
    return weights
