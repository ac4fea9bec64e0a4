"""The files of a site, put together from the built pages and the owner's content."""

import hashlib
import html
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from placeprint_export.site import languages as tongues
from placeprint_export.site.catalogue import Catalogue
from placeprint_export.site.media import Media, Prepared
from placeprint_export.site.model_files import ModelFiles
from placeprint_export.site.pictures import encoded, icon, logo_picture
from placeprint_export.site.places import Card, Texts
from placeprint_export.site.prose import Prose, prose_of
from placeprint_export.site.qr_sheet import labels
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.settings import Settings
from placeprint_export.site.stylesheet import owner_css
from placeprint_export.site.theme import in_hex, theme_css
from placeprint_trainer.content.labels import Line
from placeprint_trainer.content.names import Finder

QR_SHEET = "qr.html"
_ICON_SIDES = (192, 512)
_ICON_COLOURS = 64  # in full colour, a photo as the logo would outweigh all the scripts


def site_files(
    built: Path,
    model: ModelFiles,
    settings: Settings,
    catalogue: Catalogue,
    media: Media,
    finder: Finder | None,
    remarks: Remarks,
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """By name, and what the page is given. `settings` has a name by now."""
    cards, first = catalogue.cards, catalogue.languages[0]
    offered = tongues.offered(settings, catalogue.languages)
    name = tongues.by_language("name", settings.name, first, remarks)
    title = name.get(first) or next(iter(name.values()))
    logo = logo_picture(settings.logo) if settings.logo else None
    prepared = media.prepare(cards, remarks)
    guide = {
        "name": name,
        "welcome": _prose(tongues.by_language("welcome", settings.welcome, first, remarks)),
        "logo": logo and {"file": media.add(encoded(logo, "PNG"), ".png"), "size": logo.size},
        "languages": [{"tag": tag, "rtl": tongues.is_right_to_left(tag)} for tag in offered],
        "words": tongues.page_words(settings, offered, remarks),
        "label": [_line(line, first) for line in settings.label],
        "model": {
            "files": list(model.files),
            "digest": model.digest,
            "bytes": sum(map(len, model.files.values())),
        },
        "fromModel": finder is None,
        "hasQrSheet": settings.address is not None,
        "places": [_entry(card, settings.label, prepared) for card in cards],
    }
    sheet = settings.stylesheet
    texts = {
        "content.js": f"self.GUIDE = {json.dumps(guide, separators=(',', ':'))};\n",
        "theme.css": theme_css(settings.colours),
        "owner.css": owner_css(sheet, finder, media, remarks) if sheet and finder else "",
        "manifest.json": _manifest(title, first, settings),
    }
    codes = settings.address and labels(settings.address, title, cards, first, media.cache)
    files = _built_files(built, title, first, settings, codes)
    files |= {file: text.encode() for file, text in texts.items()}
    for side in _ICON_SIDES:
        square = icon(logo, settings.colours.accent, side)
        files[f"icon-{side}.png"] = encoded(square.quantize(_ICON_COLOURS), "PNG")
    return model.files | dict(sorted(media.files.items())) | files, guide


def _prose(texts: Texts) -> dict[str, Prose]:
    return {language: prose_of(text) for language, text in texts.items()}


def _line(line: Line, first: str) -> dict[str, Any]:
    heading = {language or first: text for language, text in line.caption.items()}
    return {"key": line.key} | ({"heading": heading} if heading else {})


def _entry(card: Card, label: Sequence[Line], prepared: Prepared) -> dict[str, Any]:
    """The page's `Place`, with only what the page will show."""
    texts = card.texts
    media = {
        kind: {tag: prepared[kind, path] for tag, path in paths.items() if (kind, path) in prepared}
        for kind, paths in card.media.items()
    }
    entry = {
        "name": card.name,
        **{name: texts.get(name) for name in ("title", "link", "group")},
        "distinction": card.distinction,
        "label": {line.key: texts[line.field_name] for line in label if line.field_name in texts},
        "text": _prose(texts.get("text", {})),
        **media,
        "alt": media.get("picture") and texts.get("alt"),
        "transcript": media.get("audio") and _prose(texts.get("transcript", {})),
        "spots": [
            {name: _prose(own) if name == "text" else own for name, own in spot.items()}
            for spot in card.spots
        ],
        "offDisplay": not card.on_display,
    }
    return {key: value for key, value in entry.items() if value}


def _built_files(
    built: Path, title: str, language: str, settings: Settings, codes: str | None
) -> dict[str, bytes]:
    paths = sorted(p for p in built.rglob("*") if p.is_file() and not p.name.endswith(".d.ts"))
    files = {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}
    blanks = {
        "title": html.escape(title),
        "language": language,
        "background": in_hex(settings.colours.background),
        "dark_background": in_hex(settings.colours.dark_background),
    }
    if codes:
        blanks["labels"] = codes
    else:
        del files[QR_SHEET]
    return files | {n: _filled(page, blanks) for n, page in files.items() if n.endswith(".html")}


def _filled(page: bytes, blanks: Mapping[str, str]) -> bytes:
    """The edition tells a phone that it has this very page, even if a host adds lines to it."""
    edition = hashlib.sha256(
        page + json.dumps([blanks[k] for k in blanks if k != "labels"]).encode()
    )
    blanks = {**blanks, "edition": edition.hexdigest()[:16]}
    text = re.sub(r"\{\{(\w+)\}\}", lambda blank: blanks[blank[1]], page.decode())
    return text.encode(errors="replace")


def _manifest(title: str, language: str, settings: Settings) -> str:
    return json.dumps(
        {
            "name": title,
            "short_name": title,
            "lang": language,
            "start_url": "./",
            "scope": "./",
            "display": "standalone",
            "background_color": in_hex(settings.colours.background),
            "theme_color": in_hex(settings.colours.background),
            "icons": [
                {"src": f"icon-{n}.png", "sizes": f"{n}x{n}", "type": "image/png"}
                for n in _ICON_SIDES
            ],
        }
    )
