"""A file of taught places, or a map, on disk. The engine makes its bytes (docs/format.md)."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import TypeVar

from placeprint import _core
from placeprint.atomic import flush_file, way_out_of
from placeprint.errors import ModelError, WriteError, cause
from placeprint.taught.turns import Turn

Parsed = TypeVar("Parsed")
Stamp = tuple[int, int, int, bytes]
Pieces = Sequence[bytes | memoryview]
_UNKNOWN = (0, 0, 0, b"")
"""The change was saved, but others may have followed. It matches no file, which forces a reload."""
_ELSEWHERE = "keep taught places elsewhere with `taught`"


def _header_of(stamp: Stamp | None) -> bytes:
    """It holds the size and the checksum, so a copy of the file has the same."""
    return stamp[-1] if stamp else b""


def _first(file: BufferedReader, count: int) -> bytearray:
    data = bytearray(min(count, os.fstat(file.fileno()).st_size))
    del data[file.readinto(data) :]
    return data


class TaughtFile:
    """One thread writes with it at a time."""

    def __init__(self, path: str | os.PathLike[str], elsewhere: str = _ELSEWHERE) -> None:
        """`elsewhere` ends the advice for a path that will not do."""
        self.path = Path(path)
        self._elsewhere = elsewhere
        self._turn: Turn | None = None

    def read(self, parse: Callable[[bytearray], Parsed]) -> Parsed | None:
        """The result of `parse` on the file's bytes, or None if there is no file."""
        return self.stream(lambda file: parse(_first(file, _core.MAX_TAUGHT_BYTES)))

    def stream(self, parse: Callable[[BufferedReader], Parsed]) -> Parsed | None:
        """The same, for a `parse` that reads the open file itself."""
        while stamp := self.stamp():
            try:
                with self._opened() as file:
                    parsed = parse(file)
            except ValueError as error:
                if self.stamp() != stamp:  # its header was being written just then
                    continue
                raise self._refusal(*error.args) from None
            return parsed
        return None

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Wraps all the attempts at one change. If another writer got in first, the turn is kept
        for the next attempt. Otherwise a slow writer could lose to a fast one for ever."""
        try:
            yield
        finally:
            if self._turn:
                self._turn.end()
            self._turn = None

    def write(
        self, expected: Stamp | None, offset: int, data: Pieces, header: bytes
    ) -> Stamp | None:
        """`data` takes the place of all from `offset` on, and `header` that of the start.

        Returns the new stamp. If the file no longer has the content expected, nothing is written,
        and it returns None.
        """
        whole, interrupted = offset == len(header), False
        while True:
            try:
                if not (self._turn and self._turn.held()):
                    self._turn = None
                    self._turn = Turn(self.path)
                if interrupted and self._holds(offset, b"".join(data), _header_of(expected)):
                    return _UNKNOWN
                if _header_of(self.stamp()) != _header_of(expected):
                    return None
                if whole:
                    self._turn.replace(lambda file: file.writelines([header, *data]))
                else:
                    interrupted = self._append(self._turn, offset, b"".join(data), header)
                stamp = self.stamp()
                if self._turn.held():
                    return stamp
                if whole:
                    return _UNKNOWN
            except OSError as error:
                if not self._turn or self._turn.held():
                    raise self._unwritable(error) from error

    def _append(self, turn: Turn, offset: int, lesson: bytes, header: bytes) -> bool:
        """The header goes last: until it is written, the file reads as before."""
        with self.path.open("r+b") as file:
            if not turn.held():  # only now is it sure that this is not the file of a later turn
                return False
            file.truncate(offset)
            for position, data in (offset, lesson), (0, header):
                file.seek(position)
                file.write(data)
                flush_file(file)
        return True

    def _holds(self, offset: int, lesson: bytes, earlier_header: bytes) -> bool:
        """Whether a lesson reached the file, although its writer lost the turn while writing it."""
        start = self._first(offset + len(lesson))
        return not start.startswith(earlier_header) and start[offset:] == lesson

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
            raise ModelError(f"{self.path}: is not a plain file. Give another path.")
        header = bytes(self._first(_core.TAUGHT_HEADER))
        return status.st_ino, status.st_size, status.st_mtime_ns, header

    def _first(self, count: int) -> bytearray:
        with self._opened() as file:
            return _first(file, count)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[BufferedReader]:
        try:
            with self.path.open("rb") as file:
                yield file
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
            f"{way_out_of(error)} or {self._elsewhere}."
        )
