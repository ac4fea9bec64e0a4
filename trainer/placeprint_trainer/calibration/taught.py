"""Places that came from a device have no pictures to try, so they keep what teaching found."""

from dataclasses import replace

from placeprint_trainer.calibration.places import engine_of
from placeprint_trainer.photos.taught import TaughtPlace
from placeprint_trainer.run.contents import Run


def calibrate_taught(run: Run, taught: dict[str, TaughtPlace]) -> Run:
    if not taught:
        return run
    number_of, places, twins = engine_of(run).model.number_of, list(run.places), set(run.twins)
    for name, own in taught.items():
        if (first := number_of(name)) is None:
            continue
        places[first] = replace(places[first], quality=places[first].quality or own.quality)
        for twin in map(number_of, own.twins):
            if twin is not None and twin != first:
                twins.add((min(first, twin), max(first, twin)))
    return replace(run, places=places, twins=sorted(twins))
