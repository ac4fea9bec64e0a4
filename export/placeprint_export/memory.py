"""What `guide` and `site` keep from one run to the next, to save work."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from placeprint import _core
from placeprint.atomic import write_atomically


class Memory:
    """A JSON file that can be lost: then the work is simply done again."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> dict[str, Any]:
        """Empty if it is missing or damaged."""
        try:
            kept = json.loads(self._path.read_bytes())
            return dict(kept["values"]) if kept["digest"] == digest_of(kept["values"]) else {}
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    def write(self, values: dict[str, Any]) -> None:
        kept = {"digest": digest_of(values), "values": values}
        write_atomically(self._path, json.dumps(kept).encode())


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def release() -> str:
    """The version and the model format. Results from another are not used again."""
    return f"{version('placeprint')}, format {_core.FORMAT}"
