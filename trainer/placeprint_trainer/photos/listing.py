"""The photo folder: its places, their files and their place.toml."""

import json
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from placeprint.errors import ImageError, cause
from placeprint.folders import files_by_place, is_photo, is_video, visible_entries

MAX_INFO_BYTES = 64_000


@dataclass(frozen=True)
class PlaceFolder:
    name: str
    files: Sequence[Path]
    """Photos and videos, sorted."""
    folder: Path | None

    def read_info(self) -> dict[str, Any]:
        return read_info(self.folder) if self.folder else {}


def list_places(
    folder: Path, on_left_out: Callable[[str], None] = lambda message: None
) -> list[PlaceFolder]:
    places = []
    for name, files in files_by_place(
        folder, lambda path: is_video(path) or is_photo(path)
    ).items():
        if not files:
            raise ImageError(f"{folder / name}: holds no photos. Add one, or remove the folder.")
        flat = files[0].parent == folder
        places.append(PlaceFolder(name, files, None if flat else folder / name))
    return places


def read_info(place: Path) -> dict[str, Any]:
    """The place's place.toml as JSON values, so with dates and times as ISO 8601 text."""
    # Notepad and TextEdit add ".txt", and then hide it.
    paths = [
        path
        for path in visible_entries(place)[1]
        if path.name.lower() in ("place.toml", "place.toml.txt")
    ]
    if not paths:
        return {}
    path = paths[0]
    if len(paths) > 1:
        raise ImageError(f"{path}: lies beside {paths[1].name}. Keep only one of them.")
    try:
        if path.stat().st_size > MAX_INFO_BYTES:
            raise ImageError(f"{path}: is over {MAX_INFO_BYTES // 1000} kB. Shorten it.")
        table = tomllib.loads(path.read_text("utf-8-sig"))
        info: dict[str, Any] = json.loads(
            json.dumps(table, allow_nan=False, default=lambda date: date.isoformat())
        )
    except UnicodeDecodeError as error:
        raise ImageError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from error
    except (OSError, RecursionError, ValueError) as error:
        raise ImageError(
            f"{path}: cannot be read ({cause(error)}). "
            'Write each line like title = "Town hall", with straight quotes.'
        ) from error
    return info
