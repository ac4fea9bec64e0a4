"""Which photos a run came from, so that an export is current or says that it is not."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from placeprint.atomic import write_atomically
from placeprint.errors import ImageError, RunError, TableError, cause
from placeprint.terminal import counted
from placeprint_trainer.marking.edits import as_marked, renamed
from placeprint_trainer.photos.listing import PlaceFolder, list_places
from placeprint_trainer.run.contents import Run, TrainedPlace
from placeprint_trainer.run.folder import UNFINISHED
from placeprint_trainer.views.cache import PhotoFile, identify, stamp_of

ORIGIN_FILE = "origin.json"

Known: TypeAlias = dict[str, tuple[str, str]]
"""Each file's stamp and digest, by its path within the photo folder."""
Added: TypeAlias = dict[str, dict[str, Any]]
"""For some places, the info that came from elsewhere than their place.toml."""


def write_origin(folder: Path, photos: Path, files: Iterable[PhotoFile], added: Added) -> None:
    """Note the photo folder from the run folder and in full, since either may be moved."""
    paths = [str(photos.resolve())]
    if photos.resolve().anchor == folder.resolve().anchor:
        paths.insert(0, os.path.relpath(photos.resolve(), folder.resolve()))
    known = {_within(photos, file.path): (file.stamp, file.digest) for file in files}
    origin = {"photos": paths, "files": known, "added": added}
    write_atomically(folder / ORIGIN_FILE, json.dumps(origin).encode())


def bring_up_to_date(run: Run, folder: Path, on_stale: Callable[[str], None]) -> Run:
    """The run with its places' texts as they are now, or `run` itself if none was edited.

    `on_stale` hears of what only a training can bring up to date.
    """
    if (folder / UNFINISHED).exists():
        raise RunError(
            f"{folder}: its last training has not finished, so the model would be an older one. "
            f"Train again or, to export the older one, delete {folder / UNFINISHED}."
        )
    if not (folder / ORIGIN_FILE).exists():
        return run
    paths, known, added = _read_origin(folder)
    photos = next((p for p in paths if any(os.path.lexists(p / name) for name in known)), None)
    if photos is None:
        on_stale(
            f"The photos are no longer at {paths[-1]}, so the texts are those of the training."
        )
        return run
    try:
        folders = list_places(photos)
    except TableError:
        raise  # the texts are taken as they are now, so this one must be mended
    except ImageError as error:
        on_stale(f"The model has the photos and texts of the last training, because: {error}")
        return run
    before = {(_place_of(name), digest): name for name, (_, digest) in known.items()}
    present = _present_files(photos, folders, known)
    if changed := sorted({(before | present)[key] for key in before.keys() ^ present.keys()}):
        on_stale(
            f"The model is not current: {counted(len(changed), 'file')} in {photos} came, went or "
            f"changed since the training, such as {changed[0]}. Train again."
        )
    now = {place.name: place for place in folders}
    still = set(present.values())
    moved = {
        before[key]: present[key]
        for key in before.keys() & present.keys()
        if before[key] not in still
    }

    def current(place: TrainedPlace) -> TrainedPlace:
        own = now[place.name]
        info = added.get(place.name, {}) | own.read_info()
        if (marked := as_marked(info, place.info)) != info:
            on_stale(
                f"{own.toml}: its spots or width have changed since the training. Train again."
            )
        names = {
            own.name_of(photos / old): own.name_of(photos / new)
            for old, new in moved.items()
            if photos / new in own.files
        }
        return replace(place, info=marked, marks=renamed(place.marks, names))

    places = [current(place) if place.name in now else place for place in run.places]
    edited = any(
        (new.info, new.marks) != (old.info, old.marks)
        for new, old in zip(places, run.places, strict=True)
    )
    return replace(run, places=places) if edited else run


def _read_origin(folder: Path) -> tuple[list[Path], Known, Added]:
    try:
        origin = json.loads((folder / ORIGIN_FILE).read_bytes())
        known = {name: (stamp, digest) for name, (stamp, digest) in origin["files"].items()}
        added = {name: dict(info) for name, info in origin.get("added", {}).items()}
        return [(folder / path).resolve() for path in origin["photos"]], known, added
    except (AttributeError, LookupError, OSError, TypeError, ValueError) as error:
        raise RunError(
            f"{folder / ORIGIN_FILE}: is damaged ({cause(error)}). Train again, or delete it."
        ) from error


def _present_files(
    photos: Path, folders: list[PlaceFolder], known: Known
) -> dict[tuple[str, str], str]:
    """By place and content: a file that was only copied or renamed there needs no training."""
    now = {}
    for path in (path for place in folders for path in place.files):
        name = _within(photos, path)
        stamp, digest = known.get(name, ("", ""))
        try:
            now[_place_of(name), digest if stamp == stamp_of(path) else identify(path).digest] = (
                name
            )
        except (ImageError, OSError):
            continue  # a training could not read it either
    return now


def _within(photos: Path, path: Path) -> str:
    return path.relative_to(photos).as_posix()


def _place_of(name: str) -> str:
    return name.partition("/")[0]
