"""MODEL.own.cache: the taught places as one model has learned them, so that loading is quick.

Nothing depends on it, so one that cannot be read or written is passed over.
"""

import contextlib
import os
import stat
from pathlib import Path

from placeprint import _core
from placeprint.atomic import replacing
from placeprint.errors import WriteError

LEAST_PHOTOS = 64
"""Fewer photos get no cache, since loading them takes under a second anyway."""


class Cache:
    def __init__(self, taught: Path) -> None:
        self._taught = Path(os.path.realpath(taught))
        self._path = self._taught.with_name(f"{self._taught.name}.cache")

    def load(self, trained: _core.Model) -> _core.Model:
        """The trained model itself, if there is no cache for it."""
        with contextlib.suppress(OSError, ValueError):
            if self._path.is_file():
                return _core.with_cache(trained, self._path.read_bytes())
        return trained

    def save(self, model: _core.Model) -> None:
        """The cache gets the same permissions as the file of taught places."""
        self.delete()
        with contextlib.suppress(OSError, WriteError):
            self._path.touch(stat.S_IMODE(self._taught.stat().st_mode))
            with replacing(self._path, durable=False) as partial, partial.open("wb") as file:
                _core.save_cache(model, file.write)

    def delete(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
