"""Finding the photos in folders as phones and desktops leave them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from placeprint.errors import ImageError, cause

RUN_MARKER = "placeprint-run.txt"
"""A folder that holds this file is a run folder, and never a place."""

# A file with one of these endings is meant as a photo, so it is named if it cannot be read.
_PHOTO_ENDINGS = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif",
                  ".tiff", ".bmp", ".gif", ".avif", ".heic", ".heif", ".hif"}  # fmt: skip
_VIDEO_ENDINGS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".3gp", ".mpg", ".mts"}
# Thumbnails and raw files would open as small or false copies of the photo beside them.
_SIDECAR_ENDINGS = {".thm", ".dng", ".cr2", ".nef", ".arw", ".orf", ".pef", ".rw2", ".srw"}
_SYSTEM_NAMES = {"__macosx", "@eadir", "$recycle.bin", "system volume information", "lost+found"}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in _VIDEO_ENDINGS


def is_photo(path: Path) -> bool:
    from placeprint.images import is_picture

    ending = path.suffix.lower()
    if ending in _PHOTO_ENDINGS or not path.exists():
        return True
    return ending not in _SIDECAR_ENDINGS and not is_video(path) and is_picture(path)


def visible_entries(folder: Path) -> tuple[list[Path], list[Path]]:
    """The folders and the files in a folder, each sorted by name."""
    try:
        names = sorted(entry.name for entry in os.scandir(folder))
    except OSError as error:
        raise ImageError(
            f"{folder}: cannot be read as a folder ({cause(error)}). Give a folder of photos."
        ) from error
    paths = [folder / n for n in names if not n.startswith(".") and n.lower() not in _SYSTEM_NAMES]
    folders = [path for path in paths if path.is_dir() and not (path / RUN_MARKER).exists()]
    # A broken link stays, to be reported. Pipes and devices go, since reading one may never end.
    return folders, [path for path in paths if path.is_file() or not path.exists()]


def files_under(folder: Path, wanted: Callable[[Path], bool] = is_photo) -> list[Path]:
    """The wanted files in a folder and its sub-folders."""
    seen: set[Path] = set()

    def walk(here: Path) -> Iterator[Path]:
        if here.resolve() not in seen:
            seen.add(here.resolve())
            folders, files = visible_entries(here)
            yield from filter(wanted, files)
            for below in folders:
                yield from walk(below)

    seen.update(folder.resolve().parents)  # a link back up would take in the other places
    return list(walk(folder))


def photos_in(folder: Path) -> list[Path]:
    """The photos in a folder and its sub-folders. It is an error if there are none."""
    if photos := files_under(folder):
        return photos
    raise ImageError(f"{folder}: holds no photos. Give a folder that has some.")


def files_by_place(
    folder: Path, wanted: Callable[[Path], bool] = is_photo
) -> dict[str, list[Path]]:
    """One place for each sub-folder or, in a flat folder, for each file's stem."""
    folders, files = visible_entries(folder)
    loose = list(filter(wanted, files))
    if broken := [path for path in loose if not path.exists()]:
        raise ImageError(f"{broken[0]}: is a link to something missing. Mend or remove it.")
    if folders and loose:
        raise ImageError(
            f"{loose[0]}: lies beside the folders of places, so its place is unclear. "
            "Move it into a place's folder, or out of this one."
        )
    places = {below.name: files_under(below, wanted) for below in folders}
    for path in loose:
        places.setdefault(path.stem, []).append(path)
    if not places:
        raise ImageError(
            f"{folder}: holds no photos. Put one folder of photos in it for each place."
        )
    return places
