"""The photo folder: its places, their files and their place.toml."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from placeprint.errors import ImageError
from placeprint.pictures.folders import Search, files_by_place, visible_entries
from placeprint.tables import read_table
from placeprint_trainer.content.files import without_guide

# Notepad and TextEdit add ".txt", and then hide it.
_TOML_ENDINGS = ".toml", ".toml.txt"


@dataclass(frozen=True)
class PlaceFolder:
    name: str
    files: Sequence[Path]
    """Photos and videos, sorted."""
    toml: Path | None
    flat: bool
    """It is the stem of a file that lies loose in the photo folder."""
    folder: Path
    """Its own, or else the photo folder."""

    def name_of(self, file: Path) -> str:
        """As a model has it: nothing of the folders above the place's."""
        return file.relative_to(self.folder).as_posix()

    def read_info(self) -> dict[str, Any]:
        return read_table(self.toml) if self.toml else {}


def list_places(
    folder: Path, on_left_out: Callable[[str], None] = lambda message: None
) -> list[PlaceFolder]:
    tomls: dict[tuple[Path, str], list[Path]] = {}

    def is_apart(path: Path) -> bool:
        """Whether it is neither trained on nor reported here as left out."""
        if (stem := _toml_stem(path)) is not None:
            tomls.setdefault((path.parent, stem), []).append(path)
        return stem is not None

    search = Search(videos=True, is_apart=is_apart, on_left_out=on_left_out)
    places = []
    for name, files in files_by_place(folder, without_guide(folder, search)).items():
        if not files:
            raise ImageError(f"{folder / name}: holds no photos. Add one, or remove the folder.")
        if any(unicodedata.category(letter) == "Cs" for letter in name):
            raise ImageError(f"{folder / name}: has a name that is not UTF-8 text. Rename it.")
        flat = files[0].parent == folder
        keys = (
            [(folder, _folded(stem)) for stem in (name, *(path.name for path in files))]
            if flat
            else [(folder / name, "place")]
        )
        own = [path for key in keys for path in tomls.pop(key, [])]
        places.append(PlaceFolder(name, files, _only_one(own), flat, _folder_of(files[0], folder)))
    for path in (path for paths in tomls.values() for path in paths):
        search.leave_out(
            path,
            "belongs to no place. Name it place.toml in a place's own folder or, "
            "for a loose picture, as that is named.",
        )
    return places


def _folder_of(file: Path, photos: Path) -> Path:
    return photos.joinpath(*file.parent.relative_to(photos).parts[:1])


def read_info(place: Path) -> dict[str, Any]:
    """The place.toml in a place's folder."""
    path = _only_one([path for path in visible_entries(place) if _toml_stem(path) == "place"])
    return read_table(path) if path else {}


def _toml_stem(path: Path) -> str | None:
    name = _folded(path.name)
    stems = (name.removesuffix(ending) for ending in _TOML_ENDINGS if name.endswith(ending))
    return next((stem for stem in stems if not path.is_dir()), None)


def _folded(name: str) -> str:
    """macOS and the rest spell one accented name with different code points."""
    return unicodedata.normalize("NFC", name).lower()


def _only_one(paths: Sequence[Path]) -> Path | None:
    if len(paths) > 1:
        raise ImageError(f"{paths[0]}: lies beside {paths[1].name}. Keep only one of them.")
    return paths[0] if paths else None
