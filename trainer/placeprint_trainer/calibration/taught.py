"""Calibrating places that came from a device. With no pictures to show, teaching's own is used."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from placeprint.taught.file import TaughtFile
from placeprint_trainer.calibration.trials import engine_of
from placeprint_trainer.photos.taught import TaughtPlace
from placeprint_trainer.run.contents import Run


def calibrate_taught(run: Run, paths: Sequence[Path], taught: dict[str, TaughtPlace]) -> Run:
    if not taught:
        return run
    engine, places, twins = engine_of(run), list(run.places), set(run.twins)
    for path in paths:
        strangers = TaughtFile(path).read(engine.strangers_if_taught)
        for number, row in enumerate([] if strangers is None else strangers[: len(places)]):
            place = places[number]
            places[number] = replace(place, strangers=np.fmax(place.strangers, row))
    for name, own in taught.items():
        if (first := engine.model.number_of(name)) is None:
            continue
        places[first] = replace(places[first], quality=places[first].quality or own.quality)
        for twin in map(engine.model.number_of, own.twins):
            if twin is not None and twin != first:
                twins.add((min(first, twin), max(first, twin)))
    return replace(run, places=places, twins=sorted(twins))
