"""MODEL.own.cache: the taught places as one model has learned them, so that loading is quick.

Nothing depends on it, so one that cannot be read or written is passed over.
"""

import contextlib
import os
import stat
from pathlib import Path

from placeprint import _core
from placeprint.atomic import write_atomically
from placeprint.errors import WriteError

LEAST_PHOTOS = 64
"""Learning so many again takes about half a second."""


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
        """It is no more open to other users than the file of taught places is."""

        def write(path: Path) -> None:
            with path.open("wb") as file:
                _core.save_cache(model, file.write)

        self.delete()
        with contextlib.suppress(OSError, WriteError):
            self._path.touch(stat.S_IMODE(self._taught.stat().st_mode))
            write_atomically(self._path, write, durable=False)

    def delete(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
