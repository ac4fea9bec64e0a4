"""guide.toml: the guide's name, looks, languages and address."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote, urlsplit

from PIL import ImageColor

from placeprint.errors import ContentError
from placeprint_export.site.theme import Colours
from placeprint_trainer.content.fields import LANGUAGE, cells_of, dashed, text_of
from placeprint_trainer.content.labels import USUAL, Line, label_of
from placeprint_trainer.content.names import Finder
from placeprint_trainer.content.sources import guide_table

_TEXT = re.compile(rf"(name|welcome)(?:-({LANGUAGE}))?")
_KEYS = ("name", "welcome", "logo", "stylesheet", "languages", "address", "label",
         "first_photo_as_picture", "colours", "words")  # fmt: skip


@dataclass(frozen=True)
class Settings:
    name: dict[str, str] = field(default_factory=dict)
    """By language, with "" for the first one. So is `welcome`."""
    welcome: dict[str, str] = field(default_factory=dict)
    languages: tuple[str, ...] = ()
    logo: Path | None = None
    stylesheet: Path | None = None
    address: str | None = None
    """It ends with a slash."""
    colours: Colours = field(default_factory=Colours)
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    """The owner's own words for the page, by language."""
    label: tuple[Line, ...] = ()
    first_photo_as_picture: bool = False


def read_settings(finder: Finder) -> Settings:
    """An unknown key is refused, so that a slip of the pen does not pass unseen."""
    if not (table := guide_table(finder)):
        return Settings()
    try:
        return _settings(table.values, finder)
    except ValueError as error:
        raise ContentError(f"{table.path}: {error}") from error


def _settings(table: dict[str, Any], finder: Finder) -> Settings:
    values = {key.lower().replace("colors", "colours"): value for key, value in table.items()}
    others = {key: values.pop(key) for key in _KEYS[2:] if values.get(key, "") != ""}
    texts: dict[str, dict[str, str]] = {"name": {}, "welcome": {}}
    for key, text in cells_of(values):
        if match := _TEXT.fullmatch(dashed(key)):
            texts[match[1]] |= {match[2] or "": text} if text else {}
        elif key not in _KEYS:
            _unknown(key, _KEYS)
    label = _label(others.get("label", []))
    words = {
        _language(language): {k: text_of(v) for k, v in _table(f"words.{language}", w).items()}
        for language, w in _table("words", others.get("words", {})).items()
    }
    _move_captions(words, label)
    return Settings(
        texts["name"],
        texts["welcome"],
        _languages(others.get("languages", [])),
        _file("logo", others, finder),
        _file("stylesheet", others, finder),
        _address(text_of(others["address"])) if "address" in others else None,
        _colours(_table("colours", others.get("colours", {}))),
        words,
        label,
        _switch("first_photo_as_picture", others),
    )


def _label(value: object) -> tuple[Line, ...]:
    listed = value.split(",") if isinstance(value, str) else value
    listed = [listed] if isinstance(listed, dict) else listed

    def is_line(item: object) -> bool:
        if isinstance(item, dict):
            return all(k in USUAL and isinstance(v, str) and is_line(v) for k, v in item.items())
        return isinstance(item, str) and bool(dashed(item))

    if not (isinstance(listed, list) and all(map(is_line, listed))):
        raise ValueError(
            "label is not a list of headings. "
            'Write it like label = ["artist", "date", "Provenance", { size = "Maße" }].'
        )
    return label_of(listed)


def _move_captions(words: dict[str, dict[str, str]], label: tuple[Line, ...]) -> None:
    """The headings of a label's further lines are translated among the page's words."""
    for line in label:
        for language, own in words.items() if line.caption else ():
            for key in [key for key in own if dashed(key) == line.headings[0]]:
                line.caption[language] = own.pop(key)


def _switch(key: str, values: dict[str, Any]) -> bool:
    if not isinstance(value := values.get(key, False), bool):
        raise ValueError(f"{key} is neither true nor false. Write {key} = true, without quotes.")
    return value


def _unknown(key: str, known: tuple[str, ...]) -> NoReturn:
    near = get_close_matches(key, known, 1)
    way_out = f"Did you mean {near[0]}?" if near else f"Use {', '.join(known)}."
    if key.rpartition(".")[2] in _KEYS:
        way_out = "Move it above the first line in [brackets]."
    raise ValueError(f"{key} is not a setting. {way_out}")


def _table(key: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{key} is not a table. Write [{key}] on a line, and its keys below.")
    return value


def _language(value: object) -> str:
    if not re.fullmatch(LANGUAGE, tag := dashed(str(value))):
        raise ValueError(f'"{value}" is not a language code. Write codes such as "en" or "pt-BR".')
    return tag


def _languages(value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else str(value).split(",")
    return tuple(dict.fromkeys(map(_language, listed)))


def _file(key: str, values: dict[str, Any], finder: Finder) -> Path | None:
    if key not in values:
        return None
    if path := finder.file(text_of(values[key]), finder.root):
        return path
    raise ValueError(f'the {key} "{values[key]}" is not a file in {finder.root}. Put it there.')


def _address(typed: str) -> str:
    """With its last slash, without which a phone does not find the guide offline."""
    parts = urlsplit(typed)
    whole = parts.scheme in ("https", "http") and parts.hostname and " " not in parts.netloc
    if not whole or parts.query or parts.fragment or parts.username or len(typed) > 500:
        raise ValueError(
            f'the address "{typed}" is not that of a folder on the web. '
            'Write it like "https://example.org/guide/".'
        )
    path = quote(parts.path.removesuffix("/index.html").rstrip("/"), safe="/%~+,=:@")
    return f"{parts.scheme}://{parts.netloc}{path}/"


def _colours(table: dict[str, Any]) -> Colours:
    known = tuple(Colours.__dataclass_fields__)
    colours: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() not in known:
            _unknown(f"colours.{key}", tuple(f"colours.{name}" for name in known))
        try:
            colours[key.lower()] = ImageColor.getrgb(text_of(value))[:3]
        except ValueError:
            raise ValueError(f'"{value}" is not a colour. Write {key} = "#8a2b2b".') from None
    return Colours(**colours)
