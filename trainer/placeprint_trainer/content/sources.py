"""Where a photo folder speaks of the guide and of each place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from placeprint.pictures.file_kinds import is_photo, is_video
from placeprint.pictures.folders import visible_entries
from placeprint.tables import read_table
from placeprint_trainer.content.names import Finder

SITE_RECORD = ".placeprint-site"
"""A folder that holds this file was written by `site`."""

OTHER_SHEETS = ("places.numbers", "places.ods", "places.xls", "places.tsv", "places.csv.txt")
"""These are not read, but may be what places.csv or places.xlsx was exported from."""

STYLESHEET_URL = re.compile(
    r"""/\*.*?\*/|(?:url\(\s*|@import\s+(?=["']))("[^"]*"|'[^']*'|[^)"'\s]+)""",
    re.DOTALL | re.IGNORECASE,
)
"""A comment, or an address in a stylesheet, which is then the group, with its quotes."""


@dataclass(frozen=True)
class Table:
    path: Path
    values: dict[str, Any]


def guide_table(finder: Finder) -> Table | None:
    """Beside a loose picture named "guide", the file is that place's."""
    path = finder.one_of(finder.root, "guide.toml")
    return _table(path) if path and "guide" not in map(str.lower, loose_photos(finder)) else None


def sheet_path(finder: Finder) -> Path | None:
    return finder.one_of(finder.root, "places.csv", "places.xlsx")


def place_folder(finder: Finder, place: str) -> Path:
    """The photo folder itself, if the place has no folder."""
    found = finder.entry(finder.root, place)
    return found if found and found.is_dir() else finder.root


def place_tables(finder: Finder, places: Sequence[str]) -> dict[str, Table]:
    """Each place.toml or, for a loose picture, the file named after it."""
    tables, loose = {}, loose_photos(finder)
    for place in places:
        folder = place_folder(finder, place)
        stems = [place, *(path.name for path in loose.get(place, []))]
        names = [f"{stem}.toml" for stem in (stems if folder == finder.root else ["place"])]
        if table := _table(finder.one_of(folder, *names)):
            tables[place] = table
    return tables


def loose_photos(finder: Finder) -> dict[str, list[Path]]:
    """The photos and videos at the top, by stem. Each is a place, unless the guide uses it."""
    found: dict[str, list[Path]] = {}
    for path in visible_entries(finder.root):
        if path.is_file() and (is_video(path) or is_photo(path)):
            found.setdefault(path.stem, []).append(path)
    return found


def _table(path: Path | None) -> Table | None:
    return Table(path, read_table(path)) if path else None
