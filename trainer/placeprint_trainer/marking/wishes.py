"""What a place.toml asks to have marked: its spots and its width, each on one of its photos."""

import math
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeGuard

from placeprint.errors import ImageError
from placeprint.pictures.file_kinds import is_video
from placeprint_trainer.photos.listing import PlaceFolder


@dataclass(frozen=True)
class Wishes:
    toml: Path | None
    spots: list[tuple[Path, float, float]]
    """Each one's photo, and x and y in its upright pixels."""
    width: tuple[Path, float] | None
    """The photo that shows the place from edge to edge, and metres."""

    def photos(self) -> set[Path]:
        return {marked[0] for marked in (*self.spots, self.width) if marked}


def read_wishes(place: PlaceFolder, on_note: Callable[[str], None]) -> Wishes:
    info = place.read_info()
    tables = info.get("spots", [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise ImageError(f"{place.toml}: has spots that are no tables. Start each with [[spots]].")
    spots = []
    for number, table in enumerate(tables, 1):
        x, y = table.get("x"), table.get("y")
        if not (_is_number(x) and _is_number(y)):
            raise ImageError(
                f"{place.toml}: spot {number} needs x and y, as numbers without quotes: pixels "
                "from its photo's top left corner."
            )
        spots.append((_photo_of(place, table, f"spot {number}"), x, y))

    metres = info.get("width")
    if _is_number(metres) and 1e-4 <= metres <= 1e5:
        try:
            return Wishes(place.toml, spots, (_photo_of(place, info, "the width"), metres))
        except ImageError as error:
            on_note(f"{error} Until then the place has no pose.")
    elif metres is not None:
        on_note(
            f"{place.toml}: has the width {metres!r}, so the place has no pose. "
            "Give metres, such as width = 0.73."
        )
    return Wishes(place.toml, spots, None)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf


def _photo_of(place: PlaceFolder, table: dict[str, Any], what: str) -> Path:
    photos = {place.name_of(path): path for path in place.files if not is_video(path)}
    wanted = table.get("photo")
    if wanted is None and len(photos) == 1:
        return next(iter(photos.values()))
    if isinstance(wanted, str):
        loose = [path for name, path in photos.items() if _loosely(name) == _loosely(wanted)]
        if wanted in photos or len(loose) == 1:
            return photos.get(wanted, loose[0])
    fault = "names no photo" if wanted is None else f"is on {wanted!r}, which is no photo of it"
    way_out = f'Write a line like photo = "{next(iter(photos))}".' if photos else "Add a photo."
    raise ImageError(f"{place.toml}: {what} {fault}. {way_out}")


def _loosely(name: str) -> str:
    """As Windows and macOS compare names."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")
