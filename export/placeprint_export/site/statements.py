"""Gathering all that is said about each place: by the spreadsheet, place.toml or the model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from placeprint.content.fields import MEDIA, Field, cells_of, field_of
from placeprint.content.names import Finder, Names
from placeprint.content.sheet import read_rows
from placeprint.content.sources import (
    OTHER_SHEETS,
    loose_photos,
    place_folder,
    place_tables,
    sheet_path,
)
from placeprint_export.site.remarks import Remarks

Info = Mapping[str, Any]
_MOST_GUESSES = 20  # each compares a name with every place


@dataclass(frozen=True)
class Statement:
    field: Field
    text: str
    heading: str
    where: str | None
    """The file and row that say so. None for the model, whose keys may be meant for other uses."""


def gather(
    trained: Mapping[str, Info], finder: Finder | None, remarks: Remarks
) -> dict[str, list[Statement]]:
    """For each place, with the weightiest first. The places come in the spreadsheet's order."""
    said = _from_sheet(list(trained), finder, remarks) if finder else {}
    tables = place_tables(finder, list(trained)) if finder else {}
    stems = loose_photos(finder) if finder else {}
    for place, info in trained.items():
        own = said.setdefault(place, [])
        if table := tables.get(place):
            spots = _as_trained(table.values, info)
            if spots is None:
                remarks.note(f"{table.path}: its spots have changed. Train and export again.")
            values = table.values | {"spots": spots_of(info) if spots is None else spots}
            own += _statements(cells_of(values), str(table.path))
        elif finder and (place in stems or place_folder(finder, place) != finder.root):
            own += _statements(cells_of({"spots": spots_of(info)}), None)
        else:
            stored = _statements(cells_of(info), None)
            own += [statement for statement in stored if statement.field.name not in MEDIA]
            if not finder and any(statement.field.name in MEDIA for statement in stored):
                remarks.note(
                    "Pictures and audio are not in a model. Add --content PHOTOS for them."
                )
    if finder and not tables and not sheet_path(finder):
        remarks.note(f"{finder.root}: has no place.toml, places.csv or places.xlsx with texts.")
    return said


def spots_of(info: Info) -> list[Info]:
    spots = info.get("spots")
    return [s if isinstance(s, dict) else {} for s in spots] if isinstance(spots, list) else []


def _as_trained(table: Info, info: Info) -> list[Info] | None:
    """The table's spots in the model's order, or None if they are not the model's spots."""

    def point(spot: Info) -> tuple[object, ...]:
        return spot.get("photo"), spot.get("x"), spot.get("y")

    left, ordered = spots_of(table), []
    for spot in spots_of(info):
        same = [other for other in left if point(other) == point(spot)]
        if not same:
            return None
        ordered.append(same[0])
        left.remove(same[0])
    return None if left else ordered


def _statements(cells: Iterable[tuple[str, str]], where: str | None) -> list[Statement]:
    fields = ((field_of(heading), heading, text) for heading, text in cells if text)
    return [Statement(field, text, heading, where) for field, heading, text in fields if field]


def _from_sheet(places: list[str], finder: Finder, remarks: Remarks) -> dict[str, list[Statement]]:
    if not (path := sheet_path(finder)):
        for name in OTHER_SHEETS:
            if other := finder.entry(finder.root, name):
                remarks.fault(f"{other}: is not read. Save it as places.xlsx or places.csv.")
        return {}
    said: dict[str, list[Statement]] = {}
    names, rows = Names(places), read_rows(path)
    for row in rows:
        if (place := names.find(row.place)) is not None:
            said.setdefault(place, []).extend(_statements(row.cells, row.where))
        elif not row.place:
            remarks.fault(f"{row.where}: names no place. Fill in its place, or remove the row.")
        else:
            guess = len(remarks.faults) < _MOST_GUESSES and get_close_matches(row.place, places, 1)
            way_out = f'Did you mean "{guess[0]}"?' if guess else "Train it, or remove the row."
            remarks.fault(f'{row.where}: "{row.place}" is no place of the model. {way_out}')
    filled = dict.fromkeys(heading for row in rows for heading, text in row.cells if text)
    if unused := [f'"{heading}"' for heading in filled if not field_of(heading)]:
        remarks.note(f"{path}: these columns are not published: {', '.join(unused)}.")
    return said
