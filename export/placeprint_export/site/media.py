"""The site's media folder. A file is named by its content, so no cache holds a stale one."""

import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from placeprint.errors import ContentError, ImageError
from placeprint_export.site.audio import clean_audio
from placeprint_export.site.pictures import card_picture, encoded, thumbnail
from placeprint_export.site.places import Card
from placeprint_export.site.remarks import Remarks

_THREADS = 4  # each may hold a whole decoded photo

Prepared = dict[tuple[str, Path], Any]
"""What the page is told about each "picture" or "audio" file that could be used."""


class Media:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, content: bytes, ending: str) -> str:
        """Returns the file's name in the site."""
        name = f"media/{hashlib.sha256(content).hexdigest()[:16]}{ending}"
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
        if kind == "audio":
            return self.add(*clean_audio(path))
        picture = card_picture(path)
        return {
            "file": self.add(encoded(picture, "JPEG"), ".jpg"),
            "thumbnail": self.add(encoded(thumbnail(picture), "JPEG"), ".jpg"),
            "width": picture.width,
            "height": picture.height,
        }
