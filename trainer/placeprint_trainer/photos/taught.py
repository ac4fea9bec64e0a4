"""Files of taught places, taken into training. They hold keypoints, and no pictures."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from placeprint.errors import ModelError
from placeprint.taught.file import TaughtFile
from placeprint_trainer.engine import NETWORK, View, read_lessons
from placeprint_trainer.photos.intake import Place
from placeprint_trainer.views.keypoints import PhotoFeatures


@dataclass
class TaughtPlace:
    info: dict[str, Any] = field(default_factory=dict)
    photos: dict[bytes, PhotoFeatures[np.uint8]] = field(default_factory=dict)
    """By their content, since devices may have started from copies of one file."""
    twins: set[str] = field(default_factory=set)
    quality: int = 0


def read_taught(paths: Sequence[Path]) -> dict[str, TaughtPlace]:
    places: dict[str, TaughtPlace] = {}
    for path in paths:
        if (lessons := TaughtFile(path).read(lambda data: read_lessons(data, NETWORK))) is None:
            raise ModelError(f"{path}: is not there. Give a device's MODEL.own.")
        for name, info, twins, quality, photos in lessons:
            place = places.setdefault(name, TaughtPlace())
            place.info |= json.loads(info or "{}")
            place.twins.update(twins)
            place.quality = max(place.quality, quality)
            for size, upright, turning, edge_map, cells in photos:
                own = View(*upright)
                no_details = View(
                    own.poses[:0], own.descriptors[:0], own.sightings[:0], own.printed[:0]
                )
                place.photos[own.descriptors.tobytes()] = PhotoFeatures(
                    size,
                    (own,),
                    (View(*turning),),
                    no_details,
                    edge_map,
                    np.empty(0, np.uint8),
                    taught_cells=cells,
                )
    return places


def with_taught(places: Sequence[Place], taught: dict[str, TaughtPlace]) -> list[Place]:
    """A place that has a folder gains the taught views. Its place.toml overrides the taught
    info."""
    joined = {place.name: place for place in places}
    spelled = {unicodedata.normalize("NFC", name): name for name in joined}
    for name, own in taught.items():
        place = joined.get(name) or joined.get(spelled.get(unicodedata.normalize("NFC", name), ""))
        place = place or Place(name, {}, [], [])
        joined[place.name] = replace(
            place, added=own.info | place.added, taught=[*place.taught, *own.photos.values()]
        )
    return list(joined.values())
