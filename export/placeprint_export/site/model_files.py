"""The model as the site carries it: whole, or in parts that every host accepts."""

import hashlib
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from placeprint.errors import ModelError, cause
from placeprint.recognizer import Recognizer
from placeprint_export.site import hosts

WHOLE = "model.places"


@dataclass(frozen=True)
class ModelFiles:
    files: dict[str, bytes]
    digest: str
    info: dict[str, dict[str, Any]]
    """Each place's place.toml as it was exported."""


def read_model_files(model: Path) -> ModelFiles:
    """Refuses here what every phone would refuse.

    A copy is opened, so that nothing private that lies beside the model can reach the site.
    """
    if not model.is_file():
        Recognizer(model)  # says what it is instead
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, WHOLE)
        try:
            data = model.read_bytes()
        except OSError as error:
            raise ModelError(
                f"{model}: cannot be read ({cause(error)}). Check the path."
            ) from error
        copy.write_bytes(data)
        try:
            recognizer = Recognizer(copy)
        except ModelError as error:
            raise ModelError(str(error).replace(str(copy), str(model))) from error
        info = dict(zip(recognizer.places, map(dict, recognizer.model.info), strict=True))
        del recognizer  # Windows deletes no file that is still mapped
    digest, most = hashlib.sha256(data).hexdigest(), hosts.MAX_FILE_BYTES
    parts = {
        f"model-{digest[:16]}.{number}.part": data[start : start + most]
        for number, start in enumerate(range(0, len(data), most), 1)
    }
    return ModelFiles(parts if len(parts) > 1 else {WHOLE: data}, digest, info)
