"""Finding the photos in folders as phones and desktops leave them, and naming what is left out."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from placeprint.errors import ImageError, cause
from placeprint.pictures.file_kinds import (
    is_clutter,
    is_named_as_photo,
    is_photo,
    is_video,
    why_no_photo,
)
from placeprint.terminal import warn

RUN_MARKER = "placeprint-run.txt"
"""A folder that holds this file is a run folder, and never a place."""
MAX_DEPTH = 32
_THUMBNAIL_FOLDER = re.compile(r"_*thumb(nail)?s?", re.IGNORECASE)
_THUMBNAIL_SIDE = 640


def _is_text_of_a_place(path: Path) -> bool:
    return path.name.lower().endswith((".toml", ".toml.txt"))


@dataclass(frozen=True)
class Search:
    """What to look for. Whatever is neither wanted, apart nor clutter is named as left out."""

    videos: bool = False
    """Whether they are wanted besides photos."""
    is_apart: Callable[[Path], bool] = _is_text_of_a_place
    """Whether a file or a folder has another use."""
    on_left_out: Callable[[str], None] = warn

    def leave_out(self, path: Path, reason: str) -> None:
        self.on_left_out(left_out(path, reason))


PHOTOS = Search()


def left_out(path: Path, reason: str) -> str:
    return f"{path}: is left out. It {reason}"


def visible_entries(folder: Path) -> list[Path]:
    """All in a folder but clutter and run folders, sorted by name."""
    try:
        paths = [folder / name for name in sorted(entry.name for entry in os.scandir(folder))]
        return [p for p in paths if not is_clutter(p) and not os.path.lexists(p / RUN_MARKER)]
    except OSError as error:
        raise ImageError(
            f"{folder}: cannot be read as a folder ({cause(error)}). Give a folder of photos."
        ) from error


def files_under(folder: Path, search: Search = PHOTOS) -> list[Path]:
    """The wanted files in a folder and its sub-folders."""
    seen = set(folder.resolve().parents)  # a link back up would take in the other places

    def walk(here: Path, depth: int) -> Iterator[Path]:
        if depth > MAX_DEPTH:
            raise ImageError(
                f"{folder}: has folders nested over {MAX_DEPTH} deep. Move the photos further up."
            )
        if here.resolve() in seen:
            search.leave_out(here, "leads to a folder that is read already, or lies above.")
            return
        seen.add(here.resolve())
        folders, files = _sort_out(here, search)
        yield from files
        for below in folders:
            yield from walk(below, depth + 1)

    return list(walk(folder, 0))


def photos_in(folder: Path) -> list[Path]:
    """The photos in a folder and its sub-folders. It is an error if there are none."""
    if photos := files_under(folder):
        return photos
    raise ImageError(f"{folder}: holds no photos. Give a folder that has some.")


def files_by_place(folder: Path, search: Search = PHOTOS) -> dict[str, list[Path]]:
    """The same as `places_in`, but it is an error if there are none."""
    if places := places_in(folder, search):
        return places
    raise ImageError(f"{folder}: holds no photos. Put one folder of photos in it for each place.")


def places_in(folder: Path, search: Search = PHOTOS) -> dict[str, list[Path]]:
    """One place for each sub-folder, and one for each stem of the files that lie loose."""
    folders, loose = _sort_out(folder, search)
    places = {below.name: files_under(below, search) for below in folders}
    if loose and not any(places.values()):
        for below in folders:
            search.leave_out(below, "holds no photos.")
        places = {}
    taken = {name.casefold(): name for name in places}
    for path in loose:
        # It may stand for a whole place, on a drive that is not there.
        if not (path.exists() or is_named_as_photo(path) or is_video(path)):
            raise ImageError(f"{path}: is a link to something missing. Mend or remove it.")
        if namesake := taken.get(path.stem.casefold()):
            raise ImageError(
                f'{path}: lies beside the folder "{namesake}", so its place is unclear. '
                "Move it into that folder, or rename it."
            )
        places.setdefault(path.stem, []).append(path)
    return places


def _sort_out(folder: Path, search: Search) -> tuple[list[Path], list[Path]]:
    """The folders to go into, and the wanted files."""
    folders, files = [], []
    for path in visible_entries(folder):
        if search.is_apart(path):
            continue
        if path.is_dir():
            if _holds_thumbnails(path):
                search.leave_out(path, "holds a gallery's thumbnails.")
            else:
                folders.append(path)
        elif path.exists() and not path.is_file():  # reading a pipe or a device may never end
            search.leave_out(path, "is not a plain file.")
        elif (search.videos and is_video(path)) or is_photo(path):
            files.append(path)
        else:
            search.leave_out(path, why_no_photo(path))
    return folders, files


def _holds_thumbnails(folder: Path) -> bool:
    """The name alone will not do, since a place may have it."""
    from placeprint.pictures.images import stored_size

    if not _THUMBNAIL_FOLDER.fullmatch(folder.name):
        return False
    sizes = [stored_size(path) for path in visible_entries(folder) if path.is_file()]
    return all(max(size) < _THUMBNAIL_SIDE for size in sizes if size)
