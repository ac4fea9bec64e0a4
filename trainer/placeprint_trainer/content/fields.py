"""What a column heading, or a key of place.toml, stands for."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

MEDIA = ("picture", "audio")
_NAMES = {"title": "title", "description": "text", "text": "text", "picture": "picture",
          "audio": "audio", "link": "link", "group": "group", "room": "group",
          "order": "order", "alt-text": "alt", "alt": "alt", "transcript": "transcript",
          "on-display": "on_display", "on-view": "on_display",
          "off-display": "off_display"}  # fmt: skip
LANGUAGE = r"[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?"
"""A language tag in lower case, such as de, pt-br or zh-hant."""
_HEADING = re.compile(rf"(?:spot-?(\d{{1,4}})-)?({'|'.join(_NAMES)})(?:-({LANGUAGE}))?")


class Field(NamedTuple):
    name: str
    language: str = ""
    """Empty for the guide's first language."""
    spot: int = 0
    """Counted from 1, or 0 for the place itself."""


def dashed(heading: str) -> str:
    """The same for `title_de`, `Title (DE)` and `title.de`."""
    return "-".join(re.findall(r"[^\W_]+", heading.casefold()))


def field_of(heading: str) -> Field | None:
    if match := _HEADING.fullmatch(dashed(heading)):
        field = Field(_NAMES[match[2]], match[3] or "", int(match[1] or 0))
        if not (field.spot and field.name not in ("title", "text")):
            return field
    return None


def cells_of(table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A TOML table as a spreadsheet's row would give it: headings, each with its text."""
    for key, value in table.items():
        if key == "spots" and isinstance(value, list):
            for number, spot in enumerate(value, 1):
                if isinstance(spot, dict):
                    yield from ((f"spot {number} {h}", text) for h, text in cells_of(spot))
        elif isinstance(value, dict):
            is_language = field_of(key) is None and re.fullmatch(LANGUAGE, dashed(key))
            for inner, part in value.items():
                yield f"{inner}_{key}" if is_language else f"{key}_{inner}", text_of(part)
        else:
            yield key, text_of(value)


def spots_of(table: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    spots = table.get("spots")
    return [s if isinstance(s, dict) else {} for s in spots] if isinstance(spots, list) else []


def spot_positions(table: Mapping[str, Any]) -> list[list[object]]:
    """What a training takes from each spot."""
    return [[spot.get(key) for key in ("photo", "x", "y")] for spot in spots_of(table)]


def text_of(value: object) -> str:
    """A list gives a paragraph for each of its items."""
    if isinstance(value, list):
        return "\n\n".join(map(text_of, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else "\n".join(map(str.rstrip, str(value).splitlines())).strip()
