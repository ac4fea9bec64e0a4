"""What was slow to work out when a site was last written, kept in the site's folder."""

import contextlib
import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from placeprint.atomic import write_atomically

_FILE = ".placeprint-cache"


class Cache:
    """It may be uploaded with the site, so it holds a source only as a digest."""

    def __init__(self, site: Path) -> None:
        self._path, self._release = site / _FILE, version("placeprint")
        self._now: dict[str, Any] = {}
        self._earlier: dict[str, Any] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self._earlier = dict(json.loads(self._path.read_bytes()))

    def renew(self, source: object, make: Callable[[Any], Any]) -> Any:
        """`make` gets the last value for this source, or None, and must check it before use."""
        key = hashlib.sha256(ascii((self._release, source)).encode()).hexdigest()[:16]
        self._now[key] = make(self._earlier.get(key))
        return self._now[key]

    def save(self) -> None:
        """Only what was asked for this time."""
        if not self._now:
            self._path.unlink(missing_ok=True)
        elif self._now != self._earlier:
            write_atomically(self._path, json.dumps(self._now, sort_keys=True).encode())
