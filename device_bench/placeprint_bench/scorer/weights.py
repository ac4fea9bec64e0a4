"""How much each example weighs in the fit. That sets how common strangers are taken to be."""

import collections
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint_bench.scorer.examples import SPOILED_STRANGERS, Examples
from placeprint_bench.scorer.trials import DRAWN, Trial

_STRANGER = 0.25
"""Against a frame of a known place. The trials show two real strangers for each such frame, so a
probability reckons with one for every two. They are of the hardest kind: from the same set."""
_SPOILED = 0.7
"""Against the photo as it was taken."""
_DRAWN_SHARE = 0.28
"""Of all the weight. With more, real photos are doubted as if each had a look-alike."""
_SHARP, _BLURRED = 1.2, 0.25
"""The weight of a drawn picture that is not print, and whose matches are less alike than this. It
is measured much as a real view is, and there the real photos should have the say."""
_PRINTED_STRANGER = 3
"""Signs and codes come in series far more often than buildings and paintings do."""
_FLAWLESS, _COPY = 0.4, 0.2
"""A wrong candidate that agrees this well is a true copy. Those are drawn far more often than they
occur, and at full weight even a flawless match would be doubted."""
_TOWN = 10
"""A town has one candidate that matters in a frame, where a series has one for each member."""
_PATH = 6
"""Paths are few, and only they show a place whose neighbours truly match as well."""
_SETS = {"cartons": 0.12}
"""Many of its wrong candidates truly match, on the shelf behind the carton. At full weight they
would teach the scorer to doubt any strong match."""


def _within_trial(trial: Trial, examples: Examples) -> NDArray[np.float64]:
    spoiled = (examples.frame >= len(trial.frames)) & (trial.set != DRAWN)
    strangers = np.where(spoiled, _STRANGER / SPOILED_STRANGERS, _STRANGER)
    weights = np.where(examples.stranger, strangers, 1.0) * np.where(spoiled, _SPOILED, 1)
    if trial.kind == "town":
        weights *= _TOWN
    elif trial.kind == "path":
        weights *= _PATH
    elif trial.set == DRAWN:
        measured = dict(zip(_core.MEASUREMENTS, examples.measurements.T, strict=True))
        printed = measured["printed"] > 0
        weights *= np.where(printed | (measured["likeness"] >= _SHARP), 1, _BLURRED)
        weights *= np.where(printed & examples.stranger, _PRINTED_STRANGER, 1)
        weights *= np.where(~examples.right & (measured["edge_flawless"] > _FLAWLESS), _COPY, 1)
    return weights


def weights_of(measured: Sequence[tuple[Trial, Examples]]) -> NDArray[np.float64]:
    """A set weighs by the root of its size, so that the largest ones do not decide alone."""
    weights = [_within_trial(*own) for own in measured]
    totals: dict[str, float] = collections.defaultdict(float)
    for (trial, _), own in zip(measured, weights, strict=True):
        totals[trial.set] += own.sum()
    real = {name: total for name, total in totals.items() if name != DRAWN}
    wanted = {name: _SETS.get(name, 1) * total**0.5 for name, total in real.items()}
    wanted[DRAWN] = max(sum(wanted.values()), 1) * _DRAWN_SHARE / (1 - _DRAWN_SHARE)
    unit = sum(totals.values()) / sum(wanted.values())
    factors = (unit * wanted[trial.set] / totals[trial.set] for trial, _ in measured)
    return np.concatenate([own * factor for own, factor in zip(weights, factors, strict=True)])
