"""Keeping the engine's map and its file alike, while other programs may write to it too."""

import os
from collections.abc import Callable
from typing import BinaryIO, TypeVar

from placeprint import _core
from placeprint.errors import WriteError
from placeprint.taught.file import Stamp, TaughtFile

Outcome = TypeVar("Outcome")
_PIECE_BYTES = 1 << 20
"""The file is read a piece at a time, so that it is never in memory twice."""


class MapFile:
    def __init__(self, path: str | os.PathLike[str], new_core: Callable[[], _core.Map]) -> None:
        """Loads the file, or makes it."""
        self.core = new_core()
        self._new_core = new_core
        self._file = TaughtFile(os.path.abspath(path), "keep the map elsewhere")  # noqa: PTH100
        self._stamp: Stamp | None = None
        self._alike = True
        self.change(lambda: None)

    def change(
        self, first: Callable[[], Outcome], again: Callable[[Outcome], Outcome] | None = None
    ) -> Outcome:
        """Runs `first` on the map as the file has it, and saves what that changed.

        If another program has written meanwhile, the change is lost, and is made `again`.
        """
        with self._file.writing():
            self._catch_up()
            outcome = first()
            while not self._save():
                self._catch_up()
                outcome = first() if again is None else again(outcome)
        return outcome

    def _catch_up(self) -> None:
        stamp = self._file.stamp()
        if stamp == self._stamp and self._alike:
            return
        self._alike = False
        if self._file.stream(self._load) is None:
            self.core = self._new_core()  # the file was moved away, to start afresh
        self._stamp, self._alike = stamp, True

    def _load(self, file: BinaryIO) -> bool:
        offset = self.core.load(0, file.read(_core.TAUGHT_HEADER))
        while offset:
            file.seek(offset)
            offset = self.core.load(offset, file.read(_PIECE_BYTES))
        return True

    def _save(self) -> bool:
        self._alike = False
        try:
            change = self.core.unsaved()
        except ValueError as error:
            raise WriteError(
                f"{self._file.path}: cannot be written ({error.args[0]}). Lower `max_keyframes`."
            ) from None
        if change is not None:
            if (stamp := self._file.write(self._stamp, *change)) is None:
                return False
            self.core.saved()
            self._stamp = stamp
        self._alike = True
        return True
