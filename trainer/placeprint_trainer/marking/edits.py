"""Edits to a photo folder that touch a place's marks, between a training and an export."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from placeprint_trainer.run.marks import Marks

_MARKING = "spots", "width"


def as_marked(now: dict[str, Any], trained: dict[str, Any]) -> dict[str, Any]:
    """The table as it is `now`, but with the trained spots and width if those have moved."""
    if _positions(now) == _positions(trained):
        return now
    kept = {key: trained[key] for key in _MARKING if key in trained}
    return {key: value for key, value in now.items() if key not in _MARKING} | kept


def renamed(marks: Marks, names: Mapping[str, str]) -> Marks:
    """`names` leads from files' old names to their new ones."""

    def now(name: str) -> str:
        file, mark, seconds = (name, "", "") if name in names else name.rpartition("#t=")
        return names.get(file, file) + mark + seconds

    return replace(marks, names=[now(name) for name in marks.names])


def _positions(table: dict[str, Any]) -> object:
    spots = table.get("spots", [])
    listed = (
        [spot if isinstance(spot, dict) else {} for spot in spots]
        if isinstance(spots, list)
        else [{}]
    )
    places = [[spot.get(key) for key in ("photo", "x", "y")] for spot in listed]
    width = table.get("width")
    return places, (width, table.get("photo")) if isinstance(width, int | float) else None
