"""Gathering all that is said about each place: by the spreadsheet, place.toml or the model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from placeprint_export.site.remarks import Remarks
from placeprint_trainer.content.fields import MEDIA, cells_of, field_of, spot_positions, spots_of
from placeprint_trainer.content.names import Finder, Names
from placeprint_trainer.content.sheet import read_rows
from placeprint_trainer.content.sources import (
    OTHER_SHEETS,
    loose_photos,
    place_folder,
    place_tables,
    sheet_path,
)

Info = Mapping[str, Any]
_MOST_GUESSES = 20  # each compares a name with every place


@dataclass(frozen=True)
class Record:
    """A row of the spreadsheet, a place.toml, or the model's copy of one."""

    cells: list[tuple[str, str]]
    """Each heading with its text."""
    where: str | None = None
    """The file and row. None for the model, whose keys may be meant for other uses."""
    kind: str = ""
    """What a message calls its headings."""


def gather(
    trained: Mapping[str, Info],
    finder: Finder | None,
    passed_over: Collection[str],
    remarks: Remarks,
) -> dict[str, list[Record]]:
    """For each place, with the weightiest first. The places come in the spreadsheet's order.

    Rows about the `passed_over` places are passed over, since the owner has been told of those.
    """
    said = _from_sheet(list(trained), passed_over, finder, remarks) if finder else {}
    tables = place_tables(finder, list(trained)) if finder else {}
    stems = loose_photos(finder) if finder else {}
    if finder and said and len(stems) < len(trained):
        for place in (place for place in trained if place in stems and place not in said):
            remarks.note(
                f'The loose picture "{place}" has no row, and is published as a place. If it is a '
                "card's picture, name it in that row. If it is not needed, remove it."
            )
    for place, info in trained.items():
        own = said.setdefault(place, [])
        if table := tables.get(place):
            spots = _as_trained(table.values, info)
            if spots is None:
                remarks.note(f"{table.path}: its spots have changed. Train and export again.")
            values = table.values | {"spots": spots_of(info) if spots is None else spots}
            own.append(Record([*cells_of(values)], str(table.path), "These keys of place.toml"))
        elif finder and (place in stems or place_folder(finder, place) != finder.root):
            own.append(Record([*cells_of({"spots": spots_of(info)})]))
        else:
            stored = [*cells_of(info)]
            own.append(Record([cell for cell in stored if not _names_media(*cell)]))
            if not finder and len(own[-1].cells) < len(stored):
                remarks.note(
                    "Pictures and audio are not in a model. Add --content PHOTOS for them."
                )
    if finder and not tables and not sheet_path(finder):
        remarks.note(f"{finder.root}: has no place.toml, places.csv or places.xlsx with texts.")
    return said


def _names_media(heading: str, text: str) -> bool:
    return bool(text and (field := field_of(heading)) and field.name in MEDIA)


def _as_trained(table: Info, info: Info) -> list[Info] | None:
    """The table's spots in the model's order, or None if they are not the model's spots."""
    spots, points, ordered = spots_of(table), spot_positions(table), []
    for point in spot_positions(info):
        if point not in points:
            return None
        ordered.append(spots.pop(points.index(point)))
        points.remove(point)
    return None if spots else ordered


def _from_sheet(
    places: list[str], passed_over: Collection[str], finder: Finder, remarks: Remarks
) -> dict[str, list[Record]]:
    if not (path := sheet_path(finder)):
        for name in OTHER_SHEETS:
            if other := finder.entry(finder.root, name):
                remarks.fault(f"{other}: is not read. Save it as places.xlsx or places.csv.")
        return {}
    said: dict[str, list[Record]] = {}
    names = Names([*places, *passed_over])
    rows = [(names.find(row.place), row) for row in read_rows(path)]
    # A place that has a row of its own is not what a mistyped row means.
    without_row = sorted({*places, *passed_over} - {place for place, _ in rows})
    for place, row in rows:
        if place is not None:
            if place not in passed_over:
                record = Record(row.cells, row.where, f"{path}: these columns")
                said.setdefault(place, []).append(record)
        elif not row.place:
            remarks.fault(f"{row.where}: names no place. Fill in its place, or remove the row.")
        else:
            guess = len(remarks.faults) < _MOST_GUESSES and _mistyped(row.place, without_row)
            way_out = f'Did you mean "{guess}"?' if guess else "Add its photos, or remove the row."
            remarks.fault(f'{row.where}: "{row.place}" is no place of the model. {way_out}')
    return said


def _mistyped(typed: str, places: list[str]) -> str | None:
    """Another number is another work, however like the names are."""

    def number(name: str) -> str:
        return "".join(filter(str.isdigit, name)).lstrip("0")

    alike = get_close_matches(typed, [p for p in places if number(p) == number(typed)], 1, 0.8)
    return alike[0] if alike else None
