"""The file of taught places on disk. The engine reads and makes its bytes (docs/format.md)."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from placeprint import _core
from placeprint.atomic import write_atomically
from placeprint.errors import ModelError, WriteError, cause

_LOCK_SECONDS = 120

Parsed = TypeVar("Parsed")
Stamp = tuple[int, int, int, bytes]


class TaughtFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def read(self, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        """What one of the engine's calls makes of the file's bytes, or None if there is no file."""
        while stamp := self.stamp():
            try:
                parsed = parse(self._first(_core.MAX_TAUGHT_BYTES))
            except ValueError as error:
                if self.stamp() != stamp:  # its header was being written just then
                    continue
                raise self._refusal(*error.args) from None
            return parsed
        return None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out. The system lifts the lock of a process that dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(f"{os.path.realpath(self.path)}.lock", _LOCK_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise WriteError(
                f"{self.path}: has been held by another program for {_LOCK_SECONDS} seconds. "
                "Try again when that has finished."
            ) from None
        except OSError as error:
            raise self._unwritable(error) from error
        try:
            yield
        finally:
            lock.release()

    def append(self, offset: int, lesson: bytes, header: bytes) -> None:
        """The header goes last: until it is written, the file reads as before."""
        if offset == len(header):
            write_atomically(self.path, header + lesson)
            return
        try:
            with self.path.open("r+b") as file:
                file.truncate(offset)
                for position, data in (offset, lesson), (0, header):
                    file.seek(position)
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        except OSError as error:
            raise self._unwritable(error) from error

    def stamp(self) -> Stamp | None:
        """Changes whenever the file does. None if there is no file."""
        try:
            status = self.path.stat()
        except OSError as error:
            # A link may lead to a drive that is away just now.
            if isinstance(error, FileNotFoundError) and not self.path.is_symlink():
                return None
            raise self._unreadable(error) from error
        if not stat.S_ISREG(status.st_mode):
            raise ModelError(f"{self.path}: is not a plain file. Keep taught places elsewhere.")
        return status.st_ino, status.st_size, status.st_mtime_ns, self._first(_core.TAUGHT_HEADER)

    def _first(self, count: int) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read(min(count, os.fstat(file.fileno()).st_size))
        except OSError as error:
            raise self._unreadable(error) from error

    def _refusal(self, message: str, status: int) -> ModelError:
        way_out = (
            "Upgrade placeprint."
            if status == _core.TOO_NEW
            else "It is left as it is. Restore a copy of it, or move it away to start afresh."
        )
        return ModelError(f"{self.path}: {message}. {way_out}")

    def _unreadable(self, error: OSError) -> ModelError:
        return ModelError(f"{self.path}: cannot be opened ({cause(error)}). Check the path.")

    def _unwritable(self, error: OSError) -> WriteError:
        return WriteError(
            f"{self.path}: cannot be written ({cause(error)}). "
            "Free some space, or keep taught places elsewhere with `taught`."
        )
