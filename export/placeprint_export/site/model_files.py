"""The model as the site carries it: with nothing private, whole or in parts that hosts accept."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load

from placeprint import _core
from placeprint.model import Model, read_model
from placeprint_export.site import hosts
from placeprint_trainer.content.fields import spots_of
from placeprint_trainer.run.model_file import encode_model

WHOLE = "model.places"
_SHOWN, _SHOWN_OF_A_SPOT = ("title", "description", "link"), ("title", "text")


@dataclass(frozen=True)
class ModelFiles:
    files: dict[str, bytes]
    digest: str
    info: dict[str, dict[str, Any]]
    """Each place's place.toml as it was exported."""
    taught: frozenset[str]
    """The places that came from a device, and so have no folder of photos."""


def read_model_files(path: Path, with_texts: bool) -> ModelFiles:
    """Refuses here what every phone would refuse. Taught places beside the model are not read.

    Without its texts, the model stays the same when one is edited, and no phone loads it again.
    """
    model = read_model(path)
    arrays, manifest = load(model.data), dict(model.manifest)
    info = dict(zip(model.places, model.info, strict=True))
    shown = (_shown(table) if with_texts else {} for table in info.values())
    manifest["info"] = {str(index): table for index, table in enumerate(shown) if table}
    taught: frozenset[str] = frozenset()
    if "photo_names" in arrays:
        names, starts = arrays["photo_names"].tobytes().split(b"\0")[:-1], arrays["place_photos"]
        spans = zip(model.places, starts, starts[1:], strict=False)
        taught = frozenset(place for place, start, end in spans if not any(names[start:end]))
        arrays["photo_names"] = np.zeros(len(names), np.uint8)
    arrays.pop("planes", None)  # they hold each place's width
    data = Model(encode_model(manifest, arrays), path).data
    digest, most = hashlib.sha256(data).hexdigest(), hosts.MAX_FILE_BYTES
    parts = {
        f"model-{digest[:16]}.{number}.part": data[start : start + most]
        for number, start in enumerate(range(0, len(data), most), 1)
    }
    return ModelFiles(parts if len(parts) > 1 else {WHOLE: data}, digest, info, taught)


def is_whole(data: bytes) -> bool:
    """Whether it is a model, of this release or a later one."""
    try:
        _core.Model(data)
    except ValueError as error:
        return bool(error.args[1] == _core.TOO_NEW)
    return True


def _shown(table: Mapping[str, Any]) -> dict[str, Any]:
    """What the page shows of a model that it has no other texts for."""

    def texts(values: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: values[key] for key in keys if isinstance(values.get(key), str | int | float)}

    spots = [texts(spot, _SHOWN_OF_A_SPOT) for spot in spots_of(table)]
    return texts(table, _SHOWN) | ({"spots": spots} if spots else {})
