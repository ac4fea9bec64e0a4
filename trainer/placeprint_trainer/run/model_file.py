"""Writing a model: one safetensors container, versioned and checksummed (docs/format.md)."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

_CHECKSUM = "checksum"
_SHA_256_BYTES = 32


def encode_model(manifest: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    tensors[_CHECKSUM] = np.zeros(_SHA_256_BYTES if manifest["format"] == 1 else 4, np.uint8)
    text = json.dumps(manifest, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return sealed(save(tensors, {"placeprint": text}))


def sealed(data: bytes) -> bytes:
    """With its checksum filled in: the CRC-32 of every other byte, or in format 1 the SHA-256."""
    body = 8 + int.from_bytes(data[:8], "little")
    start, end = (body + at for at in json.loads(data[8:body])[_CHECKSUM]["data_offsets"])
    before, after = memoryview(data)[:start], memoryview(data)[end:]
    if end - start == _SHA_256_BYTES:
        return b"".join([before, hashlib.sha256(b"".join([before, after])).digest(), after])
    return b"".join([before, zlib.crc32(after, zlib.crc32(before)).to_bytes(4, "little"), after])
