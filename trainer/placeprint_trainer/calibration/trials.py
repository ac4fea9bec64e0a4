"""Calibration: the engine that ships is shown every place, with that place in and left out.

Left out, a place's photo is a stranger of the very kind that the model will meet. No photo from
outside the training folder is used.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from placeprint.pictures.frames import Frame, Pixels, as_frame
from placeprint_trainer.calibration.tree_weight import fit_tree_weight
from placeprint_trainer.engine import Engine, strangers_of, working_size
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.cut import cut_model, default_cut
from placeprint_trainer.settings import LEVEL_LOOKS, Rung, never_stopping
from placeprint_trainer.views.synthetic import render_view, visitor_move

Pictures = Callable[[int, int], list[Pixels]]
"""From a place and a count to at most so many of its photos."""

_TRIALS_IN_ALL, _MOST_PHOTOS = 400, 3
_WEIGHED_PLACES = 120


class Trial(NamedTuple):
    """What one place's photos drew from the model."""

    quality: float
    """The place's own score, in careless views that it was not trained on."""
    mirrored: float
    """The evidence for the place itself, in a mirror."""
    others: dict[int, float]
    """The evidence for each other place that came up in its absence."""
    alike: set[int]
    """Those of them that it was taken for."""
    twins: set[int]
    """And those that none of its photos was told from, even when it was there. Neighbours on a path
    share a view, and are no twins."""


def engine_of(run: Run) -> Engine:
    """On the model of the default size. The trees vote as they are, before any export."""
    cut = default_cut(run)
    voter = run.ensemble.leading(cut.trees).vote
    return Engine(cut_model(run, cut), voter)


def calibrate(
    run: Run, pictures: Pictures, seed: int, workers: Workers
) -> tuple[Run, list[tuple[int, int]]]:
    """The run with its strangers, qualities, twins and trees' weight, and the like pairs."""
    run, count = _with_tree_weight(run, pictures, seed, workers), len(run.places)
    level = replace(run.settings, rungs=never_stopping(LEVEL_LOOKS))
    engine = engine_of(replace(run, settings=level))
    photos = int(np.clip(_TRIALS_IN_ALL // count, 1, _MOST_PHOTOS))

    def attempt(place: int) -> Trial:
        rng = np.random.default_rng([seed, 5, place])
        return _trial(engine, place, pictures(place, photos), rng)

    trials = workers.map("Calibrating", attempt, range(count))
    # Likeness is mutual, so a pair counts for both, whichever of the two was shown.
    gathered: list[dict[int, float]] = [{} for _ in trials]
    for place, trial in enumerate(trials):
        for other, evidence in trial.others.items():
            most = max(evidence, gathered[place].get(other, 0))
            gathered[place][other] = gathered[other][place] = most
    twins = {(min(a, b), max(a, b)) for a, trial in enumerate(trials) for b in trial.twins}
    alike = {(min(a, b), max(a, b)) for a, trial in enumerate(trials) for b in trial.alike}
    places = [
        replace(
            place,
            quality=round(trial.quality),
            strangers=np.array(strangers_of(trial.mirrored, [*others.values()]), np.float32),
        )
        for place, trial, others in zip(run.places, trials, gathered, strict=True)
    ]
    return (
        replace(run, places=places, twins=sorted(twins)),
        sorted(alike, key=lambda pair: (-gathered[pair[0]][pair[1]], pair)),
    )


def _trial(engine: Engine, place: int, photos: list[Pixels], rng: np.random.Generator) -> Trial:
    if not photos:  # it was taught on a device
        return Trial(0, math.nan, {}, set(), set())
    rest = np.delete(np.arange(len(engine.model.places), dtype=np.int32), place)
    others: dict[int, float] = {}
    alike: set[int] = set()
    ties: list[set[int]] = []
    for frame in (as_frame(photo, 0) for photo in photos):
        without = engine.examine(frame, rest)
        for other, evidence, _ in without.verified:
            others[other] = max(others.get(other, 0), evidence)
        alike.update(without.taken_for)
        whole = engine.examine(frame) if without.taken_for else None
        tied = whole and whole.result.reason == "ambiguous"
        ties.append(set(whole.taken_for) if whole and tied else set())
    alone = np.array([place], np.int32)

    def score(frame: Frame) -> float:
        return max((c.score for c in engine.recognize(frame, alone).candidates), default=0.0)

    def evidence_in_a_mirror(photo: Pixels) -> float:
        found = engine.examine(as_frame(photo[:, ::-1], 0), alone)
        return max((own.evidence for own in found.verified), default=0.0)

    quality = np.median([score(_visit(photos[n % len(photos)], rng)) for n in range(3)])
    mirrored = np.mean([evidence_in_a_mirror(photo) for photo in photos])
    return Trial(float(quality), float(mirrored), others, alike, set.intersection(*ties) - {place})


def _with_tree_weight(run: Run, pictures: Pictures, seed: int, workers: Workers) -> Run:
    if run.settings.tree_weight:
        return run
    asking = replace(run.settings, tree_weight=1.0, rungs=(Rung(400, places=1, vote=True),))
    engine = engine_of(replace(run, settings=asking))
    order = np.random.default_rng([seed, 6]).permutation(len(run.places)).tolist()
    places = list(itertools.islice((p for p in order if pictures(p, 1)), _WEIGHED_PLACES))

    def cues(place: int) -> tuple[list[float], list[float]]:
        return engine.cues(_visit(pictures(place, 1)[0], np.random.default_rng([seed, 7, place])))

    weight = fit_tree_weight(workers.map("", cues, places), places)
    return replace(run, settings=replace(run.settings, tree_weight=weight))


def _visit(photo: Pixels, rng: np.random.Generator) -> Frame:
    size = working_size(photo.shape[1], photo.shape[0], 640, 2.5)
    return as_frame(render_view(photo, size, visitor_move(size, rng), rng, cluttered=True), 0)
