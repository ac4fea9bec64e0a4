"""The model file: one safetensors container, versioned and checksummed (docs/format.md)."""

import contextlib
import hashlib
import json
import math
import os
from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from placeprint.errors import ModelError, cause
from placeprint.model import Arrays, Model
from placeprint.settings import Settings

FORMAT = 1
MAX_BYTES = 1 << 31

_MAGIC = b'{"__metadata__":{"placeprint":'
"""How the header starts, after the eight bytes that give its length."""
_CHECKSUM = "checksum"
_DTYPES = {"U8": "u1", "I8": "i1", "I16": "<i2", "I32": "<i4", "U32": "<u4", "F32": "<f4"}
_WAY_OUT = "Copy the model again, or make a new one with `placeprint export`."


def encode_model(model: Model) -> bytearray:
    from safetensors.numpy import save

    manifest = {
        "format": FORMAT,
        "places": model.places,
        "info": {str(place): info for place, info in enumerate(model.info) if info},
        "quality": model.quality,
        "settings": asdict(model.settings),
    }
    tensors = {
        array.name: np.ascontiguousarray(
            getattr(model.arrays, array.name), _DTYPES[array.metadata["dtype"]]
        )
        for array in fields(Arrays)
    }
    tensors[_CHECKSUM] = np.zeros(32, np.uint8)
    text = json.dumps(manifest, sort_keys=True, separators=(",", ":"), allow_nan=False)
    data = bytearray(save(tensors, {"placeprint": text}))
    seal(data)
    return data


def seal(data: bytearray) -> None:
    """Fill in the checksum."""
    at = _checksum_position(*_header(data))
    data[at : at + 32] = _digest(data, at)


def is_model(path: str | os.PathLike[str]) -> bool:
    """Whether a file starts as a model does."""
    with open(path, "rb") as file:
        return file.read(8 + len(_MAGIC))[8:] == _MAGIC


def read_model(path: str | os.PathLike[str]) -> Model:
    """Read the whole file once. The arrays are read-only views of those bytes."""
    if not isinstance(path, str | os.PathLike):
        raise ModelError(f"A {type(path).__name__} is not a model. Pass the path of a model file.")
    if os.path.isdir(path):
        raise ModelError(f"{path}: is a folder, not a model. Make one with `placeprint export`.")
    try:
        if not is_model(path):
            raise ModelError(f"{path}: is not a placeprint model. {_WAY_OUT}")
        if os.path.getsize(path) > MAX_BYTES:
            raise ModelError(f"{path}: is over 2 GB, so it is no model. {_WAY_OUT}")
        with open(path, "rb") as file:
            data = file.read()
    except (OSError, ValueError) as error:
        raise ModelError(f"{path}: cannot be opened ({cause(error)}). Check the path.") from error
    with refusing(path):
        return _decode(data, path)


@contextlib.contextmanager
def refusing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn any fault found in a model's contents into a ModelError."""
    try:
        yield
    except ValueError as error:
        raise ModelError(f"{path}: is damaged ({cause(error)}). {_WAY_OUT}") from error
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError) as error:
        raise ModelError(f"{path}: is damaged (its header is malformed). {_WAY_OUT}") from error


def _decode(data: bytes, path: str | os.PathLike[str]) -> Model:
    header, body = _header(data)
    manifest = json.loads(header.pop("__metadata__")["placeprint"])
    if manifest["format"] > FORMAT:
        raise ModelError(
            f"{path}: has format {manifest['format']}, which is newer than this placeprint's "
            f"{FORMAT}. Upgrade placeprint."
        )
    if body + max(entry["data_offsets"][1] for entry in header.values()) > len(data):
        raise ValueError("it is cut short")
    at = _checksum_position(header, body)
    if data[at : at + 32] != _digest(data, at):
        raise ValueError("its checksum does not match, so it has been altered")

    places, info, quality = manifest["places"], manifest["info"], manifest["quality"]
    if manifest["format"] != FORMAT or not (
        type(places) is type(quality) is list
        and all(type(name) is str for name in places)
        and all(type(table) is dict for table in info.values())
        and all(type(percent) is int for percent in quality)
    ):
        raise TypeError("the manifest")
    arrays = {
        a.name: _view(data, body, header[a.name], a.metadata["dtype"]) for a in fields(Arrays)
    }
    tables = tuple(info.get(str(place), {}) for place in range(len(places)))
    return Model(
        tuple(places),
        tables,
        tuple(quality),
        decode_settings(manifest["settings"]),
        Arrays(**arrays),
    )


def decode_settings(values: dict[str, Any]) -> Settings:
    """Checked settings from their JSON form, in which curves are lists."""
    stored = {setting.name: values[setting.name] for setting in fields(Settings)}
    curves: dict[str, Any] = {
        k: tuple((x, y) for x, y in v) for k, v in stored.items() if isinstance(v, list)
    }
    settings = Settings(**(stored | curves))
    settings.check()
    return settings


def _header(data: bytes | bytearray) -> tuple[dict[str, Any], int]:
    """The header, and where the arrays start."""
    body = 8 + int.from_bytes(data[:8], "little")
    if body > len(data):
        raise ValueError("it is cut short")
    return json.loads(data[8:body]), body


def _checksum_position(header: dict[str, Any], body: int) -> int:
    return body + int(header[_CHECKSUM]["data_offsets"][0])


def _digest(data: bytes | bytearray, at: int) -> bytes:
    """SHA-256 of every byte but the checksum's own."""
    digest = hashlib.sha256(memoryview(data)[:at])
    digest.update(memoryview(data)[at + 32 :])
    return digest.digest()


def _view(data: bytes, body: int, entry: dict[str, Any], dtype: str) -> Any:
    """safetensors' own loader would copy each array, and would be one more thing to install."""
    start, end = entry["data_offsets"]
    shape, kind = entry["shape"], np.dtype(_DTYPES[dtype])
    if (
        entry["dtype"] != dtype
        or min(start, *shape) < 0
        or end - start != math.prod(shape) * kind.itemsize
        or (body + start) % kind.itemsize
    ):
        raise ValueError("an array has the wrong type or size")
    return np.frombuffer(memoryview(data)[body + start : body + end], kind).reshape(shape)
