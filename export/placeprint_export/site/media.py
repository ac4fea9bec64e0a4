"""The site's media folder. A file is named by its content, so no cache holds a stale one."""

import contextlib
import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from placeprint.errors import ContentError, ImageError
from placeprint_export.site.cache import Cache
from placeprint_export.site.pictures import card_picture, encoded, thumbnail
from placeprint_export.site.places import Card
from placeprint_export.site.remarks import Remarks

_THREADS = 4  # each may hold a whole decoded photo

Prepared = dict[tuple[str, Path], Any]
"""What the page is told about each "picture" or "audio" file that could be used."""


class Media:
    def __init__(self, site: Path, cache: Cache) -> None:
        self.files: dict[str, bytes] = {}
        self._site, self.cache = site, cache

    def add(self, content: bytes, ending: str) -> str:
        """Returns the file's name in the site."""
        name = _name_of(content, ending)
        self.files[name] = content
        return name

    def prepare(self, cards: Iterable[Card], remarks: Remarks) -> Prepared:
        wanted = dict.fromkeys(
            (kind, path)
            for card in cards
            for kind, paths in card.media.items()
            for path in paths.values()
        )
        prepared = {}
        with ThreadPoolExecutor(_THREADS) as pool:
            for key, job in [(key, pool.submit(self._prepare, *key)) for key in wanted]:
                try:
                    prepared[key] = job.result()
                except (ContentError, ImageError) as error:
                    remarks.fault(str(error))
        return prepared

    def _prepare(self, kind: str, path: Path) -> object:
        status = path.stat()
        source = kind, str(path.resolve()), status.st_size, status.st_mtime_ns
        return self.cache.renew(source, lambda old: self._taken_over(old) or self._made(kind, path))

    def _taken_over(self, made: Any) -> object:
        """`made`, if the site still holds its files as they were written."""
        with contextlib.suppress(OSError, LookupError, TypeError, ValueError):
            names = [made] if isinstance(made, str) else [made["file"], made["thumbnail"]]
            files = {n: (self._site / "media" / Path(n).name).read_bytes() for n in names}
            if all(_name_of(content, Path(n).suffix) == n for n, content in files.items()):
                self.files.update(files)
                return made
        return None

    def _made(self, kind: str, path: Path) -> object:
        if kind == "audio":
            from placeprint_export.site.audio import clean_audio  # a device install lacks PyAV

            return self.add(*clean_audio(path))
        picture = card_picture(path)
        return {
            "file": self.add(encoded(picture, "JPEG"), ".jpg"),
            "height": picture.height,
            "thumbnail": self.add(encoded(thumbnail(picture), "JPEG"), ".jpg"),
            "width": picture.width,
        }


def _name_of(content: bytes, ending: str) -> str:
    return f"media/{hashlib.sha256(content).hexdigest()[:16]}{ending}"
