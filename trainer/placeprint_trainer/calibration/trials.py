"""Calibration: the engine that ships is shown every place, with that place in and left out.

Left out, a place's photo is a stranger of the very kind that the model will meet. No photo from
outside the training folder is used.
"""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from placeprint.pictures.frames import as_frame
from placeprint_trainer.calibration.tree_weight import fit_tree_weight
from placeprint_trainer.engine import Engine, Trial, careless_view, seed_of, strangers_of
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.cut import cut_model, default_cut
from placeprint_trainer.settings import Rung
from placeprint_trainer.views.keypoints import PhotoFeatures

Photos = Callable[[int, int], list[PhotoFeatures[np.uint8]]]
"""From a place and a count to at most so many of its photos from files, and then as many of those
that it was taught on a device."""

_TRIALS_IN_ALL, _MOST_PHOTOS = 400, 3
_WEIGHED_PLACES = 120


def engine_of(run: Run) -> Engine:
    """On the model of the default size. The trees vote as they are, before any export."""
    cut = default_cut(run)
    voter = run.ensemble.leading(cut.trees).vote
    return Engine(cut_model(run, cut), voter)


def calibrate(
    run: Run, photos: Photos, seed: int, workers: Workers
) -> tuple[Run, list[tuple[int, int]]]:
    """The run with its strangers, qualities, twins and trees' weight, and the like pairs."""
    run, count = _with_tree_weight(run, photos, seed, workers), len(run.places)
    engine, tried = engine_of(run), int(np.clip(_TRIALS_IN_ALL // count, 1, _MOST_PHOTOS))

    def attempt(place: int) -> tuple[Trial, float, list[tuple[int, float]]]:
        own = photos(place, tried)
        met = [engine.meet_strangers(place, photo.views[0], photo.size) for photo in own]
        pictures = [photo.picture() for photo in own if len(photo.jpeg)]
        return (
            engine.try_place(place, pictures, seed_of(seed, 5, place))
            if pictures
            else Trial(0, [], []),
            float(np.mean([mirrored for mirrored, _ in met])),
            [other for _, others in met for other in others],
        )

    trials, mirrors, rivals = zip(*workers.map("Calibrating", attempt, range(count)), strict=True)
    # Resemblance is mutual, so a pair counts for both, whichever of the two was shown.
    gathered: list[dict[int, float]] = [{} for _ in trials]
    for place, others in enumerate(rivals):
        for other, evidence in others:
            most = max(evidence, gathered[place].get(other, 0))
            gathered[place][other] = gathered[other][place] = most
    twins = {(min(a, b), max(a, b)) for a, trial in enumerate(trials) for b in trial.twins}
    alike = {(min(a, b), max(a, b)) for a, trial in enumerate(trials) for b in trial.alike}
    places = [
        replace(
            place,
            quality=round(trial.quality),
            strangers=np.array(strangers_of(mirrored, [*others.values()]), np.float32),
        )
        for place, trial, mirrored, others in zip(
            run.places, trials, mirrors, gathered, strict=True
        )
    ]
    return (
        replace(run, places=places, twins=sorted(twins)),
        sorted(alike, key=lambda pair: (-gathered[pair[0]].get(pair[1], 0), pair)),
    )


def _with_tree_weight(run: Run, photos: Photos, seed: int, workers: Workers) -> Run:
    if run.settings.tree_weight:
        return run
    asking = replace(run.settings, tree_weight=1.0, rungs=(Rung(400, places=1, vote=True),))
    engine = engine_of(replace(run, settings=asking))
    order = np.random.default_rng([seed, 6]).permutation(len(run.places)).tolist()
    places = list(
        itertools.islice((p for p in order if len(photos(p, 1)[0].jpeg)), _WEIGHED_PLACES)
    )

    def cues(place: int) -> tuple[list[float], list[float]]:
        photo = photos(place, 1)[0]
        view, _ = careless_view(photo.picture(), photo.size, seed_of(seed, 7, place))
        return engine.cues(as_frame(view, 0))

    weight = fit_tree_weight(workers.map("", cues, places), places)
    return replace(run, settings=replace(run.settings, tree_weight=weight))
