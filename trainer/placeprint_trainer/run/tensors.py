"""Named arrays in a safetensors file, written atomically and with a checksum."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save, save_file

from placeprint.atomic import PARTIAL, write_atomically

Tensors = dict[str, NDArray[Any]]
_MOST_COPIED = 50_000_000
"""Bytes. `save` holds two more copies in memory, while `save_file` leaves litter if killed."""


def write_tensors(path: Path, tensors: Tensors) -> None:
    # safetensors silently saves a transposed array wrong.
    tensors = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    tensors["checksum"] = np.array([_checksum(tensors)], np.uint32)

    def stream(partial: Path) -> None:
        try:
            save_file(tensors, partial)
        except SafetensorError as error:
            raise OSError(str(error)) from error

    large = sum(array.nbytes for array in tensors.values()) > _MOST_COPIED
    write_atomically(path, stream if large else save(tensors))


def read_tensors(path: Path, check: bool = True) -> Tensors:
    """Raises OSError, or ValueError if the file is damaged."""
    try:
        tensors = load_file(path)
    except SafetensorError as error:
        raise ValueError("it is cut short, or of another kind") from error
    stored = tensors.pop("checksum", np.empty(0)).tolist()
    if check and stored != [_checksum(tensors)]:
        raise ValueError("its checksum does not match")
    return tensors


def keep_only(folder: Path, suffix: str, wanted: Iterable[Path]) -> None:
    """Delete the folder's other files of that kind, and what cut-off writes have left."""
    for path in {*folder.glob(f"*{suffix}"), *folder.glob(f".*{PARTIAL}")}.difference(wanted):
        path.unlink()


def _checksum(tensors: Tensors) -> int:
    """CRC-32 of the arrays' bytes, in order of name."""
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].reshape(-1).view(np.uint8).data, total)
    return total
