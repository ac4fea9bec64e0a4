"""What ties a place's stored photos to their files, and its arrays in a model (docs/format.md)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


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


def mark_arrays(places: Sequence[Marks], route: Sequence[int]) -> dict[str, NDArray[Any]]:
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
    return {name: array for name, array in arrays.items() if array.size}
