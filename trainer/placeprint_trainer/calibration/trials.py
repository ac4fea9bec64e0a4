"""Calibration: the engine that ships is shown every place, with that place in and left out.

Left out, a place's photo is a stranger of the very kind that the model will meet. No photo from
outside the training folder is used.
"""

import collections
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from placeprint.frames import Frame, Pixels, as_frame
from placeprint_trainer.calibration.tree_weight import fit_tree_weight
from placeprint_trainer.engine import (
    ALIKE_SCORE,
    TWIN_SHARE,
    Engine,
    own_bar,
    raised_bar,
    tried_bar,
    working_size,
)
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.cut import cut_model, default_cut
from placeprint_trainer.settings import Rung
from placeprint_trainer.views.synthetic import render_view, visitor_move

Pictures = Callable[[int, int], list[Pixels]]
"""From a place and a count to at most so many of its photos."""

_TRIALS_IN_ALL, _MOST_PHOTOS = 400, 3
_WEIGHED_PLACES = 120
_SHARING, _SHARER = 0.05, 1.6
"""A place that lost this share to a sign keeps its fringe, which strangers have too. So its bar is
at least so many times the usual one."""


class Trial(NamedTuple):
    """What one place's photos drew from the model, as scores."""

    quality: float
    """From the place itself, in careless views that it was not trained on."""
    mirrored: float
    """From the place itself, in a mirror."""
    others: dict[int, float]
    """From each other place that came up in its absence."""
    twins: set[int]


def engine_of(run: Run) -> Engine:
    """On the model of the default size. The trees vote as they are, before any export."""
    cut = default_cut(run)
    voter = run.ensemble.leading(cut.trees).vote
    return Engine(cut_model(run, cut), voter)


def calibrate(
    run: Run, shared: Sequence[float], pictures: Pictures, seed: int, workers: Workers
) -> tuple[Run, list[tuple[int, int]]]:
    """The run with its bars, qualities, twins and trees' weight, and the pairs that look alike.

    `shared` is the share of each place's keypoints that went because other places have them too.
    """
    threshold, count = run.settings.threshold, len(run.places)
    places = [replace(p, bar=own_bar(p.keypoints.traits, threshold)) for p in run.places]
    run = _with_tree_weight(replace(run, places=places), pictures, seed, workers)
    engine, photos = engine_of(run), int(np.clip(_TRIALS_IN_ALL // count, 1, _MOST_PHOTOS))
    # The ladder stops as soon as it is sure, so a place's quality comes from one full look.
    deep = engine_of(replace(run, settings=replace(run.settings, rungs=(Rung(1200, vote=True),))))
    numbers = {place.name: number for number, place in enumerate(places)}

    def attempt(place: int) -> Trial:
        return _trial(
            engine,
            deep,
            numbers,
            place,
            pictures(place, photos),
            np.random.default_rng([seed, 5, place]),
            threshold,
        )

    trials = workers.map("Calibrating", attempt, range(count))
    gathered = collections.defaultdict(list)
    for trial in trials:
        for other, score in trial.others.items():
            gathered[other].append(score * places[other].bar / threshold)
    bars = [
        raised_bar(tried_bar(p.bar, t.mirrored * p.bar / threshold), gathered[number], threshold)
        for number, (p, t) in enumerate(zip(places, trials, strict=True))
    ]
    # Where most places have look-alikes, the rest have only not met theirs yet.
    least = float(np.median(bars))
    for number, (place, trial) in enumerate(zip(places, trials, strict=True)):
        bar = round(max(bars[number], least * (_SHARER if shared[number] > _SHARING else 1)), 2)
        places[number] = replace(place, bar=bar, quality=round(trial.quality * place.bar / bar))

    pairs = sorted(
        (-score, min(a, b), max(a, b))
        for a, t in enumerate(trials)
        for b, score in t.others.items()
    )
    alike = list(
        dict.fromkeys((a, b) for score, a, b in pairs if -score >= ALIKE_SCORE * threshold)
    )
    twins = sorted({(min(a, b), max(a, b)) for a, trial in enumerate(trials) for b in trial.twins})
    return replace(run, places=places, twins=twins), alike


def _trial(
    engine: Engine,
    deep: Engine,
    numbers: dict[str, int],
    place: int,
    photos: list[Pixels],
    rng: np.random.Generator,
    threshold: float,
) -> Trial:
    if not photos:  # it was taught on a device
        return Trial(0, 0, {}, set())
    rest = np.delete(np.arange(len(numbers), dtype=np.int32), place)
    others: dict[int, float] = {}
    twins: set[int] = set()
    for frame in (as_frame(photo, 0) for photo in photos):
        found = engine.recognize(frame, rest).candidates
        for candidate in found:
            number = numbers[candidate.place]
            others[number] = max(others.get(number, 0), candidate.score)
        if (
            found
            and found[0].score >= threshold
            and (whole := engine.recognize(frame)).reason == "ambiguous"
        ):
            twins |= {
                numbers[c.place]
                for c in whole.candidates
                if c.score >= TWIN_SHARE * whole.candidates[0].score
            }
    alone = np.array([place], np.int32)

    def score(frame: Frame) -> float:
        return max((c.score for c in deep.recognize(frame, alone).candidates), default=0.0)

    quality = np.median([score(_visit(photos[n % len(photos)], rng)) for n in range(3)])
    mirrored = np.mean([score(as_frame(np.ascontiguousarray(p[:, ::-1]), 0)) for p in photos])
    return Trial(float(quality), float(mirrored), others, twins - {place})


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
