"""What ties a place's stored photos to their files, and its arrays in a model (docs/format.md)."""

import itertools
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from placeprint.errors import TableError

LEADS_TO = "leads_to"
"""The key of a stop's place.toml by which a route branches or closes."""


@dataclass(frozen=True)
class Marks:
    """Positions are in a stored photo's pixels, and photos are counted within the place."""

    names: list[str] = field(default_factory=list)
    """Of each stored photo's file, or empty for a taught photo. A run of format 1 has none."""
    maps: list[list[float]] = field(default_factory=list)
    """For each: zoom and shift in x, and in y, from the file; its left, top, right and bottom."""
    spots: list[list[float]] = field(default_factory=list)
    """Rows of the photo, the spot's index, x and y."""
    planes: list[list[float]] = field(default_factory=list)
    """Rows of the photo and a homography from metres."""


def route_links(
    info: Mapping[str, Mapping[str, Any]], route: Sequence[int]
) -> list[tuple[int, int]]:
    """Pairs of stops that follow one another. `info` has each place's, in the places' order.

    A stop leads to the next in `route`, unless its info says where it leads.
    """
    names, links = list(info), []
    stops = {unicodedata.normalize("NFC", names[stop]): stop for stop in route}
    for stop, following in itertools.zip_longest(route, route[1:]):
        wanted = info[names[stop]].get(LEADS_TO, [] if following is None else names[following])
        for name in wanted if isinstance(wanted, list) else [wanted]:
            if (other := stops.get(unicodedata.normalize("NFC", str(name)))) is None:
                raise TableError(
                    f'{names[stop]}: leads to "{name}", which is no stop. In its place.toml, give '
                    f'the names of folders, like {LEADS_TO} = ["stop-2", "stop-9"].'
                )
            links.append((stop, other))
    return links


def mark_arrays(
    places: Sequence[Marks], route: Sequence[int], links: Sequence[tuple[int, int]]
) -> dict[str, NDArray[Any]]:
    """Those that hold anything."""
    firsts = np.cumsum([0, *(len(place.names) for place in places)]).tolist()

    def numbered(kind: str) -> NDArray[np.float32]:
        rows = [
            [first + photo, *rest]
            for first, place in zip(firsts, places, strict=False)
            for photo, *rest in getattr(place, kind)
        ]
        return np.array(sorted(rows), np.float32)

    names = "".join(f"{name}\0" for place in places for name in place.names)
    arrays: dict[str, NDArray[Any]] = {
        "photo_names": np.frombuffer(names.encode(errors="replace"), np.uint8),
        "photo_maps": np.array([row for place in places for row in place.maps], np.float32),
        "spots": numbered("spots"),
        "planes": numbered("planes"),
        "route": np.array(route, np.int32),
    }
    arrays = {name: array for name, array in arrays.items() if array.size}
    if list(links) != list(itertools.pairwise(route)):
        arrays["route_links"] = np.array(links, np.int32).reshape(-1, 2)
    return arrays
