"""Writing a file so that a kill or a full disk leaves the old one whole."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from placeprint.errors import WriteError, cause

PARTIAL = ".partial"


def write_atomically(
    path: Path, data: bytes | bytearray | Callable[[Path], object], *, durable: bool = True
) -> None:
    """Replace `path` with `data`, or with the file that it writes when called with a path.

    Without `durable`, a power cut may leave the new file short.
    """
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise WriteError(f"{path}: is not a plain file. Give the name of a file to write.")
    partial = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}{PARTIAL}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            mode = (target if target.exists() else partial).stat().st_mode
            _set_mode(partial, mode)
            if not callable(data):
                file.write(data)
                if durable:
                    flush_file(file)
        if callable(data):
            data(partial)
            with partial.open("ab") as file:
                flush_file(file)
            _set_mode(partial, mode)
        partial.replace(target)
        if durable:
            flush_folder(target.parent)
    except OSError as error:
        raise WriteError(
            f"{path}: cannot be written ({cause(error)}). Free some space or choose another place."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def flush_file(file: BinaryIO) -> None:
    """Returns when what was written is on the disk."""
    file.flush()
    os.fsync(file.fileno())


def _set_mode(path: Path, mode: int) -> None:
    with contextlib.suppress(OSError):  # a drive without modes, such as FAT
        path.chmod(mode)


def flush_folder(folder: Path) -> None:
    """So that the new name, too, outlasts a power cut. Windows and some drives cannot do it."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
