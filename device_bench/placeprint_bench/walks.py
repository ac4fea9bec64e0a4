"""How well a map finds the loops of a walk whose true positions are known."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint.capture.video import Video
from placeprint.errors import TableError, cause
from placeprint.map import Loop, Map
from placeprint.pictures.folders import photos_in
from placeprint.pictures.frames import Picture

Position = NDArray[np.float64]
"""One to three numbers, in any unit."""

_PHOTO_SECONDS = 0.5
_AWAY_SECONDS = 5
"""A frame is a revisit only if the camera has been elsewhere for as long as a map waits."""
_MOST_BYTES = 20_000_000
_AXES = ("x", "y", "z")


class Step(NamedTuple):
    seconds: float
    frame: Picture
    """An array is BGR."""
    position: Position


class Counts(NamedTuple):
    frames: int
    revisits: int
    """The frames for which there was a loop to be found."""
    found: int
    """Those of them with a right loop."""
    loops: int
    right: int
    """The loops that are within the tolerance."""


def read_positions(path: Path) -> NDArray[np.float64]:
    """(frames, 1 to 3), from a row for each frame. Under a header, x, y and z are what counts."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise TableError(f"{path}: is over {_MOST_BYTES // 10**6} MB. Evaluate a shorter walk.")
        data = path.read_bytes()
    except OSError as error:
        raise TableError(f"{path}: cannot be opened ({cause(error)}). Check the path.") from error
    text = data.decode(
        "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
    )
    separator = next((sign for sign in ";\t," if sign in text), r"\s+")
    rows = {
        number: [cell.strip(" \"'").lower() for cell in re.split(separator, line.strip())]
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(" \t,;")
    }
    first = next(iter(rows.values()), [])
    columns = [first.index(axis) for axis in _AXES if axis in first]
    if columns or (len(first) == 1 and first[0][:1].isalpha()):
        del rows[min(rows)]
    if not rows or (not columns and len(first) > len(_AXES)):
        raise TableError(
            f"{path}: has no positions that can be told. Give a header that names x, and y and z "
            "if there are any, and then a row for each frame."
        )
    positions = np.empty((len(rows), len(columns or first)))
    for position, (number, cells) in zip(positions, rows.items(), strict=True):
        try:
            own = [cells[column] for column in columns] or cells
            position[:] = [float(cell.replace(",", ".")) for cell in own]
            sound = len(cells) == len(first) and np.isfinite(position).all()
        except (ValueError, IndexError):
            sound = False
        if not sound:
            raise TableError(
                f"{path}: line {number} is not a position. Give each frame the same count of "
                "numbers, under a header that names x, y and z."
            )
    return positions


def steps_of(walk: Path, table: Path) -> Iterator[Step]:
    """A video's frames, or a folder's photos in the order of their names at two a second."""
    positions, count = read_positions(table), 0
    frames: Iterable[tuple[float, Picture]] = (
        zip(itertools.count(0, _PHOTO_SECONDS), sorted(photos_in(walk), key=_by_number))
        if walk.is_dir()
        else Video(walk)
    )
    for count, (seconds, frame) in enumerate(frames, 1):
        if count <= len(positions):
            yield Step(seconds, frame, positions[count - 1])
    if count != len(positions):
        raise TableError(
            f"{table}: has {len(positions):,} positions, but {walk} has {count:,} frames. "
            "Give one for each frame."
        )


def _by_number(path: Path) -> list[str | int]:
    parts = re.split(r"(\d+)", str(path))
    return [int(part) if n % 2 else part for n, part in enumerate(parts)]


def map_walk(
    site: Map, steps: Iterable[Step], tolerance: float
) -> tuple[Counts, dict[int, Position]]:
    """Grows an empty map. Gives the counts of the walk's own loops, and where each keyframe is."""
    keyframes: dict[int, Position] = {}
    times, path, outcomes = np.empty(0), np.empty((0, 0)), []
    for seconds, frame, position in steps:
        path = np.vstack([path.reshape(-1, len(position)), position])
        times = np.append(times, seconds)
        near = np.linalg.norm(path - position, axis=1) <= tolerance
        revisit = bool((np.diff(times[near]) > _AWAY_SECONDS).any())
        seen = site.see(frame, seconds, format="bgr")
        if seen.keyframe is not None:
            keyframes[seen.keyframe] = position
        outcomes.append((revisit, _error(seen.loop, keyframes, position)))
    return _counted(outcomes, tolerance), keyframes


def look_along(
    site: Map, keyframes: Mapping[int, Position], steps: Iterable[Step], tolerance: float
) -> Counts:
    """Of a further walk, which adds nothing to the map."""
    known, outcomes = np.array(list(keyframes.values())), []
    for seconds, frame, position in steps:
        if len(known) and known.shape[1] != len(position):
            raise TableError("The two files of positions differ in their columns. Make them alike.")
        revisit = len(known) > 0 and np.linalg.norm(known - position, axis=1).min() <= tolerance
        loop = site.see(frame, seconds, add=False, format="bgr").loop
        outcomes.append((revisit, _error(loop, keyframes, position)))
    return _counted(outcomes, tolerance)


def _error(loop: Loop | None, keyframes: Mapping[int, Position], position: Position) -> float:
    return float(np.linalg.norm(keyframes[loop.keyframe] - position)) if loop else np.nan


def _counted(outcomes: list[tuple[bool, float]], tolerance: float) -> Counts:
    """Each outcome says whether a frame is a revisit, and how far off its loop is."""
    revisits, errors = np.array(outcomes, np.float64).reshape(-1, 2).T
    right = errors <= tolerance
    sums = revisits, revisits * right, np.isfinite(errors), right
    return Counts(len(outcomes), *(int(own.sum()) for own in sums))
