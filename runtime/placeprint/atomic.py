"""Writing a file so that a kill or a full disk leaves the old one whole."""

import contextlib
import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from placeprint.errors import WriteError, cause

PARTIAL = ".partial"
_NOT_OFFERED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL)
"""How a drive that has only fsync, such as a network drive, answers F_FULLFSYNC."""
_HELD_OPEN = (5, 32)
"""Windows's errors for renaming what a program has open: access denied, and sharing violation."""
_PATIENCE_SECONDS, _POLL_SECONDS = 3.0, 0.02
"""Readers and virus scanners hold a file for less than this."""


def write_atomically(path: Path, data: bytes | bytearray, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as partial:
        partial.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Gives a temporary file to write, which then replaces `path`.

    Without `durable`, a power cut may leave the new file short.
    """
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise WriteError(f"{path}: is not a plain file. Give the name of a file to write.")
    partial = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}{PARTIAL}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(exist_ok=False)
        mode = (target if target.exists() else partial).stat().st_mode
        _set_mode(partial, mode | stat.S_IWRITE)  # first, so that private data is never exposed
        yield partial
        if durable:
            with partial.open("ab") as file:
                flush_file(file)
        _set_mode(partial, mode)
        replace_path(partial, target)
        if durable:
            flush_folder(target.parent)
    except OSError as error:
        raise WriteError(
            f"{path}: cannot be written ({cause(error)}). "
            f"{way_out_of(error)} or choose another place."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            _set_mode(partial, stat.S_IWRITE)  # Windows does not delete a read-only file
            partial.unlink()


def replace_path(source: Path, target: Path) -> None:
    """Rename over `target`. Windows refuses while either is open, so that is waited out."""
    end = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if not _is_held(error) or time.monotonic() > end:
                raise
        time.sleep(_POLL_SECONDS)


def way_out_of(error: OSError) -> str:
    """The start of the advice for a file that cannot be written."""
    return "Close the program that has it open," if _is_held(error) else "Free some space"


def _is_held(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _HELD_OPEN


def flush_file(file: BinaryIO) -> None:
    """Returns when what was written is on the disk."""
    file.flush()
    _flush(file.fileno())


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in _NOT_OFFERED:
                raise
    os.fsync(descriptor)


def _set_mode(path: Path, mode: int) -> None:
    with contextlib.suppress(OSError):  # a drive without modes, such as FAT
        path.chmod(mode)


def flush_folder(folder: Path) -> None:
    """So that the new name, too, outlasts a power cut. Windows and some drives cannot do it."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _flush(handle)
        finally:
            os.close(handle)
