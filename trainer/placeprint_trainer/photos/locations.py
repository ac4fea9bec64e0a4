"""Where places are: their `location`, and the one that their photos' GPS gives."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from placeprint.narrowing import Location, as_location
from placeprint.pictures.images import gps_tags
from placeprint_trainer.photos.intake import Place

_DIGITS = 5
"""Of a degree: about a metre."""
_COMPASS = str.maketrans("", "", "NSEW")


def check_locations(places: Sequence[Place], on_doubt: Callable[[str], None]) -> None:
    """Words such as "Room 3" are the owner's own text. Anything else was meant as a position."""
    for place in places:
        for key, value in place.info.items():
            words = isinstance(value, str) and any(map(str.isalpha, value.translate(_COMPASS)))
            usable = key == "location" and as_location(value)
            if key.lower() == "location" and not (words or usable):
                on_doubt(
                    f'The {key} of "{place.name}" is not understood, so it counts as near '
                    "everywhere. Write location = [59.3293, 18.0686], latitude first."
                )


def with_gps(place: Place) -> Place:
    """At its middle photo's position, so that one bad fix does not move it."""
    fixes = [fix for file in (*place.files, *place.held_back) if (fix := _position(file.path))]
    if not fixes:
        return place
    middle = min(fixes, key=lambda fix: sum(math.dist(fix, other) for other in fixes))
    location = [round(degrees, _DIGITS) for degrees in middle]
    return replace(place, added=place.added | {"location": location})


def _position(path: Path) -> Location | None:
    tags = gps_tags(path)
    with contextlib.suppress(ArithmeticError, LookupError, TypeError, ValueError):
        position = [
            sum(float(part) / 60**n for n, part in enumerate(tags[f"GPS{axis}"]))
            * {positive: 1, negative: -1}[tags[f"GPS{axis}Ref"]]
            for axis, (positive, negative) in (("Latitude", "NS"), ("Longitude", "EW"))
        ]
        # A camera with no fix writes zeros, or calls it void.
        if any(position) and tags.get("GPSStatus") != "V":
            return as_location(position)
    return None
