"""Training again: whether to build on the last run, and what of it can be taken over."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from placeprint.errors import RunError
from placeprint_trainer.engine import NETWORK, SCORER, Projected
from placeprint_trainer.options import Options, Selection
from placeprint_trainer.photos.intake import Place
from placeprint_trainer.run.folder import read_run
from placeprint_trainer.run.history import Findings, History
from placeprint_trainer.settings import Settings
from placeprint_trainer.shortlist.ensemble import Ensemble
from placeprint_trainer.views.keypoints import RECIPE
from placeprint_trainer.vocabulary import Vocabulary

MOST_CHANGE = 0.25
"""The share of the places that may come, go or change before all is fitted again. Up to that,
the vocabulary has seen at least three in four of them. The `growth` measurement in
`placeprint_bench.measurements` shows what such a model names."""


@dataclass(frozen=True)
class Basis:
    """What is taken over from the last run. Its trees use the places' new numbers."""

    vocabulary: Vocabulary
    references: Projected
    """Those that boosting chose."""
    profile_edges: NDArray[np.int16]
    ensemble: Ensemble
    history: History
    numbers: dict[int, int]
    """For each place that is still there: its number in `history`, and its new number."""

    def findings(self, keys: Sequence[str]) -> dict[int, Findings]:
        """The last calibration of each unchanged place: one whose cache key is still the same."""
        last = self.history
        same = {old: new for old, new in self.numbers.items() if last.cache_keys[old] == keys[new]}
        return {new: last.findings[old].renumbered(same) for old, new in same.items()}


def find_basis(
    folder: Path, places: Sequence[Place], options: Options, settings: Settings
) -> Basis | None:
    """None if all must be fitted afresh."""
    # The photos that are held back now may have been trained on last time, and boosting chooses a
    # place's keypoints against all the others.
    if options.fresh or options.holdout or options.select is Selection.BOOSTED:
        return None
    try:
        run = read_run(folder)
    except RunError:
        return None
    history = run.history
    if (
        history is None
        or history.recipe != recipe_of(options, settings)
        or run.settings.tree_weight  # trees that count must be grown on every place
        or _change(history.fitted, photos_of(places)) > MOST_CHANGE * len(history.fitted)
    ):
        return None
    now = {place.name: number for number, place in enumerate(places)}
    numbers = {old: now[place.name] for old, place in enumerate(run.places) if place.name in now}
    return Basis(
        run.vocabulary,
        run.references[len(run.vocabulary.codebook) :],
        run.profile_edges,
        run.ensemble.renumbered(numbers, len(places)),
        history,
        numbers,
    )


def recipe_of(options: Options, settings: Settings) -> str:
    chosen = int(options.seed), options.holdout, options.select.value, options.shortlist.value
    return digest_of(version("placeprint"), RECIPE, NETWORK, SCORER, settings, chosen)


def photos_of(places: Sequence[Place]) -> dict[str, list[str]]:
    """For each place, a digest of each of its files and taught photos."""
    return {
        place.name: [file.digest[:16] for file in place.files]
        + [digest_of(photo.views[0].descriptors.tobytes()) for photo in place.taught]
        for place in places
    }


def digest_of(*values: object) -> str:
    """A short hash of bytes, and of values whose `repr` shows their whole content."""
    parts = (value if isinstance(value, bytes) else ascii(value).encode() for value in values)
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _change(before: Mapping[str, list[str]], now: Mapping[str, list[str]]) -> float:
    """How many places have changed. Each counts by the share of its photos that came or went."""
    pairs = (({*before.get(name, ())}, {*now.get(name, ())}) for name in sorted({*before, *now}))
    return sum(len(old ^ new) / max(len(old | new), 1) for old, new in pairs)
