"""Finding the place or the file that an owner means by a typed name."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from placeprint.errors import ContentError
from placeprint.pictures.folders import visible_entries


class Names:
    """Forgives letter case, spacing, and the zeros that a spreadsheet drops from 007."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike: dict[str, list[str]] = {}
        for name in dict.fromkeys(names):
            self._alike.setdefault(_folded(name), []).append(name)

    def find(self, typed: str) -> str | None:
        """None if no name is meant, or if several could be."""
        alike = self._alike.get(_folded(typed), [])
        if typed in alike:
            return typed
        return alike[0] if len(alike) == 1 else None


def _folded(name: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'").split())
    return re.sub(r"^0+(?=\d+$)", "", text)


class Finder:
    """Finds files in the photo folder, and never outside it. It lists each folder once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listed: dict[Path, Names] = {}

    def entry(self, folder: Path, name: str) -> Path | None:
        if folder not in self._listed:
            paths = visible_entries(folder) if folder.is_dir() else []
            self._listed[folder] = Names(path.name for path in paths)
        found = self._listed[folder].find(name)
        return None if found is None else folder / found

    def one_of(self, folder: Path, *names: str) -> Path | None:
        """The file with one of these names. Notepad and TextEdit add ".txt", and then hide it."""
        names += tuple(f"{name}.txt" for name in names if name.endswith(".toml"))
        found = [path for name in names if (path := self.entry(folder, name))]
        found = [path for path in dict.fromkeys(found) if path.is_file()]
        if len(found) > 1:
            raise ContentError(f"{found[0]}: lies beside {found[1].name}. Keep only one of them.")
        return found[0] if found else None

    def file(self, typed: str, beside: Path) -> Path | None:
        """The file at a typed path, from the folder `beside` or else from the photo folder."""
        for start in beside, self.root:
            whole = (start.relative_to(self.root) / typed.replace("\\", "/")).as_posix()
            path: Path | None = self.root
            for part in Path(os.path.normpath(whole)).parts:  # no folder lists ".." or "/"
                path = path and self.entry(path, part)
            if path and path.is_file():
                return path
        return None
