"""Taking turns to write one file, among processes that may be paused or killed at any moment.

docs/format.md gives the protocol, which Node's `taught/turn.ts` follows too. Node has no lock that
the system lifts when a process dies, so a turn can be taken away, and that must always be safe.
"""

import contextlib
import errno
import os
import shutil
import stat
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from placeprint.atomic import PARTIAL, flush_file, flush_folder, replace_path

_PATIENCE_SECONDS, _BYTES_A_SECOND = 3, 2_000_000
"""A turn is taken away after this time, plus the time to copy the file to a slow card."""
_POLL_SECONDS = 0.01


class Turn:
    """The right to change a file. Whatever is done with it counts only if it is still `held`."""

    def __init__(self, path: Path) -> None:
        """Waits for the turn."""
        self._path = Path(os.path.realpath(path))
        self._folder = self._path.with_name(f"{self._path.name}.writer")
        self._own = self._folder / os.urandom(8).hex()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        watched, since = None, 0.0
        while True:
            holder = self._holder()
            if holder is None and self._take():
                return
            if holder != watched:
                watched, since = holder, time.monotonic()
            elif holder and time.monotonic() - since > self._patience() and self._take_from(holder):
                return
            time.sleep(_POLL_SECONDS)

    def held(self) -> bool:
        return self._own.is_dir()

    def replace(self, write: Callable[[BinaryIO], object]) -> None:
        """With a new file of the same mode and owner. It fails if the turn has been taken away."""
        new = self._own / "new"
        new.unlink(missing_ok=True)
        with new.open("xb") as file:
            _make_like(new, self._path)
            write(file)
            flush_file(file)
        replace_path(new, self._path)
        flush_folder(self._path.parent)

    def end(self) -> None:
        with contextlib.suppress(OSError):  # it was taken away, or the next writer is there already
            (self._own / "new").unlink(missing_ok=True)
            self._own.rmdir()
            self._folder.rmdir()

    def _holder(self) -> Path | None:
        try:
            return next(self._folder.iterdir(), None)
        except FileNotFoundError:
            return None

    def _patience(self) -> float:
        size = self._path.stat().st_size if self._path.exists() else 0
        return _PATIENCE_SECONDS + size / _BYTES_A_SECOND

    def _take(self) -> bool:
        """A folder can be renamed only to a name that is free, or that of an empty folder."""
        ready = self._path.with_name(f".{self._own.name}{PARTIAL}")
        (ready / self._own.name).mkdir(parents=True)
        for folder in ready, ready / self._own.name:  # whoever may write here may take the turn
            _make_like(folder, self._path.parent)
        try:
            with contextlib.suppress(OSError):  # Windows does not rename onto an empty folder
                self._folder.rmdir()
            ready.rename(self._folder)
        except OSError as error:
            shutil.rmtree(ready)
            if isinstance(error, FileExistsError) or error.errno == errno.ENOTEMPTY:
                return False
            raise
        return True

    def _take_from(self, holder: Path) -> bool:
        """The holder may go on writing to the file that it has open, so a copy takes its place."""

        def copy(new: BinaryIO) -> None:
            with self._path.open("rb") as old:
                shutil.copyfileobj(old, new)

        try:
            holder.rename(self._own)
            if self._path.exists():
                self.replace(copy)
        except FileNotFoundError:  # another was quicker
            return False
        return True


def _make_like(path: Path, other: Path) -> None:
    """In mode and owner, as far as the other is there, the drive has modes, and this user may."""
    with contextlib.suppress(OSError):
        status = other.stat()
        path.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_ISVTX)
        if hasattr(os, "chown"):
            os.chown(path, status.st_uid, status.st_gid)
