"""A model file, read whole and handed to the engine, which checks it (docs/format.md)."""

import copy
import functools
import json
import os
import unicodedata
from typing import Any

from placeprint import _core
from placeprint.errors import ModelError, cause

MAX_BYTES = 1 << 31
STOCK = os.path.join(os.path.dirname(__file__), "stock.places")
"""The stock vocabulary: a model with no places."""

_MAGIC = b'{"__metadata__":{"placeprint":'
"""How the header starts, after the eight bytes that give its length."""
_WAY_OUT = "Copy the model again, or make a new one with `placeprint export`."
_PARTS = {
    "projection": ("projection", "projection_offset"),
    "references": ("references", "profile_edges"),
    "trees": ("trees",),
    "signatures": ("signatures", "signature_baselines", "place_signatures"),
    "background": ("background", "background_splits"),
    "library": ("library", "library_splits", "poses", "keypoint_photos", "place_blocks",
                "place_photos", "photo_sizes", "traits", "turning_blocks", "strangers"),
    "edge maps": ("edge_maps", "photo_edges"),
    "network": ("network",),
    "network's cells": ("cells", "photo_cells"),
    "scorer": ("scorer",),
}  # fmt: skip


class Model:
    def __init__(self, data: bytes, name: object = "The model") -> None:
        """Raises ModelError, under `name`, unless the engine can use `data`."""
        try:
            self.core = _core.Model(data)
        except ValueError as error:
            message, status = error.args
            way_out = "Upgrade placeprint." if status == _core.TOO_NEW else _WAY_OUT
            raise ModelError(f"{name}: {message}. {way_out}") from None
        self.data = data
        self.places = self.core.names

    def with_core(self, core: _core.Model) -> "Model":
        """This model as the engine has made it anew, with taught places."""
        model = copy.copy(self)
        model.core, model.places = core, core.names
        vars(model).pop("_numbers", None)
        return model

    def taught(self) -> dict[str, int]:
        """How many photos each place has been taught, if any."""
        counts = (_core.taught_photos(self.core, place) for place in range(len(self.places)))
        return {name: count for name, count in zip(self.places, counts, strict=True) if count}

    def number_of(self, name: str) -> int | None:
        """macOS and the rest spell one accented name with different code points. Either will do."""
        return self._numbers.get(name, self._numbers.get(unicodedata.normalize("NFC", name)))

    @functools.cached_property
    def _numbers(self) -> dict[str, int]:
        exact = {name: place for place, name in enumerate(self.places)}
        return {unicodedata.normalize("NFC", name): n for name, n in exact.items()} | exact

    def info_of(self, place: int) -> dict[str, Any]:
        """A place's place.toml, or an empty table. Each call gives a new one."""
        table: dict[str, Any] = json.loads(self.core.info(place))
        return table

    @property
    def info(self) -> list[dict[str, Any]]:
        return [self.info_of(place) for place in range(len(self.places))]

    @functools.cached_property
    def manifest(self) -> dict[str, Any]:
        manifest: dict[str, Any] = json.loads(self.core.manifest())
        return manifest

    def part_sizes(self) -> dict[str, int]:
        """In bytes, which add up to the file's."""
        sizes = {part: sum(map(self.core.array_bytes, names)) for part, names in _PARTS.items()}
        return sizes | {"names and settings": len(self.data) - sum(sizes.values())}


def is_model(path: str | os.PathLike[str]) -> bool:
    """Whether a file starts as a model does."""
    with open(path, "rb") as file:
        return file.read(8 + len(_MAGIC))[8:] == _MAGIC


def read_model(path: str | os.PathLike[str]) -> Model:
    """Read, not mapped: copying over a mapped file would kill the process."""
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
    return Model(data, path)


def damaged(path: object, why: str) -> ModelError:
    return ModelError(f"{path}: is damaged ({why}). {_WAY_OUT}")
