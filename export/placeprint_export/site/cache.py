"""What was slow to work out when a site was last written, kept in the site's folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from placeprint_export.memory import Memory, digest_of, release

_FILE = ".placeprint-cache"


class Cache:
    """It may be uploaded with the site, so it holds a source only as a digest."""

    def __init__(self, site: Path) -> None:
        self._path, self._release = site / _FILE, release()
        self._now: dict[str, Any] = {}
        self._earlier = Memory(self._path).read()

    def renew(self, source: object, make: Callable[[Any], Any]) -> Any:
        """`make` gets the last value for this source, or None, and must check it before use."""
        key = digest_of(ascii((self._release, source)))
        self._now[key] = make(self._earlier.get(key))
        return self._now[key]

    def save(self) -> None:
        """Only what was asked for this time."""
        if not self._now:
            self._path.unlink(missing_ok=True)
        elif self._now != self._earlier:
            Memory(self._path).write(dict(sorted(self._now.items())))
