"""The owner's stylesheet, with the fonts and pictures that it uses."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from placeprint.errors import ContentError, ImageError
from placeprint_export.site.media import Media
from placeprint_export.site.pictures import CARD_SIDE, encoded, transparent_picture
from placeprint_export.site.remarks import Remarks
from placeprint_trainer.content.names import Finder
from placeprint_trainer.content.sources import STYLESHEET_URL

_FONTS = {".woff2", ".woff", ".ttf", ".otf"}


def owner_css(path: Path, finder: Finder, media: Media, remarks: Remarks) -> str:
    """Every address in it then leads to a file of the site, or to nothing."""

    def published(match: re.Match[str]) -> str:
        typed = (match[1] or "").strip("\"'")
        if not typed or typed.lower().startswith(("data:", "#")):
            return match[0]
        try:
            name = _publish(typed, path, finder, media)
        except (ContentError, ImageError) as error:
            remarks.fault(str(error))
            name = "data:,"
        return f'{match[0].removesuffix(match[1])}"{name}"'

    try:
        return STYLESHEET_URL.sub(published, path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ContentError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from error


def _publish(typed: str, sheet: Path, finder: Finder, media: Media) -> str:
    address = urlsplit(typed)
    file = None if address.netloc else finder.file(unquote(address.path), sheet.parent)
    if not file or file.suffix.lower() == ".css":
        raise ContentError(
            f'{sheet}: "{typed}" is not a font or a picture in {finder.root}. '
            "A guide loads nothing else, so put it there or remove the line."
        )
    if file.suffix.lower() in _FONTS:
        return media.add(file.read_bytes(), file.suffix.lower())
    return media.add(encoded(transparent_picture(file, CARD_SIDE), "PNG"), ".png")
