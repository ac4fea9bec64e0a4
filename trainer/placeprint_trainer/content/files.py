"""Which files of a photo folder are there for the guide, and not for training."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from placeprint.errors import ContentError
from placeprint.pictures.file_kinds import is_photo, is_video
from placeprint.pictures.folders import PHOTOS, Search, files_under, visible_entries
from placeprint_trainer.content.fields import MEDIA, cells_of, field_of
from placeprint_trainer.content.names import Finder, Names
from placeprint_trainer.content.sheet import NoHeaderError, read_rows
from placeprint_trainer.content.sources import (
    OTHER_SHEETS,
    SITE_RECORD,
    STYLESHEET_URL,
    guide_table,
    loose_photos,
    place_folder,
    place_tables,
    sheet_path,
)

_CARD = re.compile(r"card(?![^\W\d_])", re.IGNORECASE)
_MEDIA_FOLDER = "media"
QUIETLY = Search(videos=True, on_left_out=lambda message: None)


def without_guide(folder: Path, search: Search = PHOTOS) -> Search:
    """The search, made to pass over the folder's guide content without a word."""
    content = guide_files(folder, search.on_left_out)
    return replace(search, is_apart=lambda path: path in content or search.is_apart(path))


def guide_files(folder: Path, on_unreadable: Callable[[str], None]) -> set[Path]:
    """The files, and whole folders, that are guide content. A training photo never is.

    Only what the guide names counts, so a folder without a guide is trained on as it is.
    """
    finder, entries = Finder(folder), visible_entries(folder)
    folders = [path.name for path in entries if path.is_dir()]
    loose = loose_photos(finder)
    places = [*folders, *loose]
    found = {folder / name for name in folders if os.path.lexists(folder / name / SITE_RECORD)}
    said = [(p, list(cells_of(t.values))) for p, t in place_tables(finder, places).items()]
    try:
        if sheet := sheet_path(finder):
            names = Names(places)
            said += [(names.find(row.place) or "", row.cells) for row in read_rows(sheet)]
            found |= {sheet} | {p for p in entries if p.name.lower() in OTHER_SHEETS}
    except NoHeaderError:
        pass  # it is about something else
    except ContentError as error:
        on_unreadable(f"{error} Until then, pictures that it names count as training photos.")
    described = {place for place, _ in said}
    named = set(_design(finder)) | {
        path for place, cells in said for path in _media(finder, place, cells)
    }
    for path in named:
        found.update(_content_around(path, folder, described, named))
    flat = {path for stem in described - set(folders) for path in loose.get(stem, [])}
    return found - flat


def _media(finder: Finder, place: str, cells: Iterable[tuple[str, str]]) -> Iterator[Path]:
    for heading, text in cells:
        field = field_of(heading)
        is_media = text and field and field.name in MEDIA
        if is_media and (path := finder.file(text, place_folder(finder, place))):
            yield path


def _design(finder: Finder) -> Iterator[Path]:
    """guide.toml, the logo, the stylesheet, and the fonts and pictures that it uses."""
    if not (table := guide_table(finder)):
        return
    yield table.path
    settings = {key.lower(): str(value) for key, value in table.values.items()}
    logo, sheet = (finder.file(settings.get(k, ""), finder.root) for k in ("logo", "stylesheet"))
    yield from filter(None, (logo, sheet))
    if sheet:
        for address in STYLESHEET_URL.findall(sheet.read_text("utf-8-sig", "replace")):
            if path := finder.file(unquote(urlsplit(address.strip("\"'")).path), sheet.parent):
                yield path


def _content_around(path: Path, root: Path, described: set[str], named: set[Path]) -> list[Path]:
    """The named file, or the folder of media that it lies in. Nothing for a training photo."""
    top, *below = path.relative_to(root).parts
    if not below:
        return [path]
    if top not in described and (
        top.lower() == _MEDIA_FOLDER or named.issuperset(files_under(root / top, QUIETLY))
    ):
        return [root / top]
    if len(below) > 1 and below[0].lower() == _MEDIA_FOLDER:
        return [root / top / below[0]]
    return [path] if _CARD.match(path.stem) or not (is_video(path) or is_photo(path)) else []
