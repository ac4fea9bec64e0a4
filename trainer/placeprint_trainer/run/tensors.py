"""Named arrays in a safetensors file, written atomically and with a checksum."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from placeprint.atomic import PARTIAL, replacing

Tensors = dict[str, NDArray[Any]]
LITTER = ".tmp??????"
"""What safetensors leaves beside a file, if it is killed while it writes."""


def write_tensors(path: Path, tensors: Tensors) -> None:
    # safetensors silently saves a transposed array wrong.
    tensors = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    tensors["checksum"] = np.array([_checksum(tensors)], np.uint32)
    with replacing(path) as partial:
        try:
            save_file(tensors, partial)
        except SafetensorError as error:
            raise OSError(str(error)) from error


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
    patterns = f"*{suffix}", f".*{PARTIAL}", LITTER
    for path in {path for pattern in patterns for path in folder.glob(pattern)}.difference(wanted):
        path.unlink()


def _checksum(tensors: Tensors) -> int:
    """CRC-32 of the arrays' bytes, in order of name."""
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].reshape(-1).view(np.uint8).data, total)
    return total
