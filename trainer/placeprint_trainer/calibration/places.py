"""Calibration: the engine recognizes each place's photos, with and without that place.

With its place left out, a photo is a realistic example of an unknown place. No photo from outside
the training folder is used.
"""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from placeprint.pictures.frames import as_frame
from placeprint_trainer.calibration.tree_weight import fit_tree_weight
from placeprint_trainer.engine import Engine, SelfTest, careless_view, seed_of, strangers_of
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.cut import cut_model, default_cut
from placeprint_trainer.run.history import CHANGED, Findings
from placeprint_trainer.settings import Rung
from placeprint_trainer.views.keypoints import PhotoFeatures

Photos = Callable[[int, int], list[PhotoFeatures[np.uint8]]]
"""From a place and a count to at most so many of its photos from files, and then as many of those
that it was taught on a device."""

_PHOTOS_IN_ALL, _MOST_PHOTOS = 400, 3
_WEIGHED_PLACES = 120


def engine_of(run: Run) -> Engine:
    """On the model of the default size. The trees vote as they are, before any export."""
    cut = default_cut(run)
    voter = run.ensemble.leading(cut.trees).vote
    return Engine(cut_model(run, cut), voter)


def calibrate(
    run: Run, photos: Photos, seed: int, workers: Workers, known: Mapping[int, Findings]
) -> tuple[Run, list[tuple[int, int]], list[Findings]]:
    """The run with its strangers, qualities and twins; the like pairs; and each place's findings.

    A place that is `known` keeps its findings, unless it resembles or resembled a changed one.
    """
    count = len(run.places)
    engine, tried = engine_of(run), int(np.clip(_PHOTOS_IN_ALL // count, 1, _MOST_PHOTOS))

    def attempt(place: int) -> Findings:
        own = photos(place, tried)
        met = [engine.meet_strangers(place, photo.views[0], photo.size) for photo in own]
        pictures = [photo.picture() for photo in own if len(photo.jpeg)]
        test = (
            engine.self_test(place, pictures, seed_of(seed, 5, place))
            if pictures
            else SelfTest(0, [], [])
        )
        return Findings(
            *test,
            float(np.mean([mirrored for mirrored, _ in met])),
            [other for _, others in met for other in others],
        )

    def attempts(stage: str, places: list[int]) -> dict[int, Findings]:
        return dict(zip(places, workers.map(stage, attempt, places), strict=True))

    found = attempts("Calibrating", [place for place in range(count) if place not in known])
    near = {other for own in found.values() for other in own.others()}
    found |= attempts("", [p for p, own in known.items() if p in near or CHANGED in own.others()])
    findings = [found.get(place) or known[place] for place in range(count)]
    # Resemblance is mutual, so a pair counts for both, whichever of the two was shown.
    gathered: list[dict[int, float]] = [{} for _ in findings]
    for place, test in enumerate(findings):
        for other, evidence in test.rivals:
            most = max(evidence, gathered[place].get(other, 0))
            gathered[place][other] = gathered[other][place] = most
    twins = {(min(a, b), max(a, b)) for a, test in enumerate(findings) for b in test.twins}
    alike = {(min(a, b), max(a, b)) for a, test in enumerate(findings) for b in test.alike}
    places = [
        replace(
            place,
            quality=round(test.quality),
            strangers=np.array(strangers_of(test.mirrored, [*others.values()]), np.float32),
        )
        for place, test, others in zip(run.places, findings, gathered, strict=True)
    ]
    return (
        replace(run, places=places, twins=sorted(twins)),
        sorted(alike, key=lambda pair: (-gathered[pair[0]].get(pair[1], 0), pair)),
        findings,
    )


def with_tree_weight(run: Run, photos: Photos, seed: int, workers: Workers) -> Run:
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
