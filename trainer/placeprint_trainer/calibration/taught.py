"""Calibrating places that came from a device. With no pictures to show, teaching's own is used."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from placeprint.taught_file import TaughtFile
from placeprint_trainer.calibration.trials import engine_of
from placeprint_trainer.photos.taught import TaughtPlace
from placeprint_trainer.run.contents import Run


def calibrate_taught(run: Run, paths: Sequence[Path], taught: dict[str, TaughtPlace]) -> Run:
    if not taught:
        return run
    engine, places, twins = engine_of(run), list(run.places), set(run.twins)
    for path in paths:
        bars = TaughtFile(path).read(engine.bars_if_taught) or []
        for number, bar in enumerate(bars[: len(places)]):
            places[number] = replace(places[number], bar=max(places[number].bar, round(bar, 2)))
    for name, own in taught.items():
        if (place := engine.model.number_of(name)) is None:
            continue
        places[place] = replace(places[place], quality=places[place].quality or own.quality)
        for twin in map(engine.model.number_of, own.twins):
            if twin is not None and twin != place:
                twins.add((min(place, twin), max(place, twin)))
    return replace(run, places=places, twins=sorted(twins))
