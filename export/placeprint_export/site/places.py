"""Each place's card, settled from what is said about it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from placeprint_export.site.languages import language_advice
from placeprint_export.site.prose import with_scheme
from placeprint_export.site.records import Info
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.statements import Statement
from placeprint_trainer.content.fields import MEDIA, Field, spots_of
from placeprint_trainer.content.hyperlinks import is_hyperlink
from placeprint_trainer.content.names import Finder
from placeprint_trainer.content.sources import place_folder

Texts = dict[str, str]
"""By language."""
_CELL_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")
_NUMBER = re.compile(r"[-+]?\d+(?![.,]\d{3}$)([.,]\d+)?(e[-+]?\d{1,2})?", re.IGNORECASE)
"""Not 1,000 or 1.000, which are a thousand to some and one to others."""
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


@dataclass
class Card:
    name: str
    texts: dict[str, Texts] = field(default_factory=dict)
    """By the field's name: the title, text, link, group, alt, transcript and label's lines."""
    media: dict[str, dict[str, Path]] = field(default_factory=dict)
    """The picture and the audio, by language."""
    spots: list[dict[str, Texts]] = field(default_factory=list)
    order: float = math.inf
    on_display: bool = True
    distinction: str = ""
    """What tells it from others of the same title."""

    def text(self, name: str, language: str) -> str:
        """In another language where that one is missing, and empty if there is none."""
        texts = self.texts.get(name, {})
        return texts.get(language) or next(iter(texts.values()), "")

    def title(self, language: str) -> str:
        return self.text("title", language) or self.name


def make_cards(
    said: Mapping[str, Sequence[Statement]],
    trained: Mapping[str, Info],
    languages: Sequence[str],
    finder: Finder | None,
    remarks: Remarks,
) -> list[Card]:
    """In the order of the list."""
    cards = []
    for place, statements in said.items():
        card = Card(place, spots=[{} for _ in spots_of(trained[place])])
        for key, statement in _settled(statements, languages, remarks).items():
            if (problem := _enter(card, key, statement.text, finder)) and statement.where:
                remarks.fault(
                    f'{statement.where}: {statement.heading} "{statement.text}" {problem}'
                )
        if "title" in card.texts:
            card.texts["title"] = {languages[0]: place} | card.texts["title"]
        cards.append(card)
    _check_ticks(said, remarks)
    _share_group_names(cards, languages[0])
    _tell_apart(cards, languages)
    return sorted(cards, key=lambda card: card.order)


def _settled(
    statements: Sequence[Statement], languages: Sequence[str], remarks: Remarks
) -> dict[Field, Statement]:
    """The first statement on each field wins, and one that differs from it is named."""
    settled: dict[Field, Statement] = {}
    for statement in statements:
        key = statement.field._replace(language=statement.field.language or languages[0])
        if key.language not in languages:
            if statement.where:
                remarks.note(
                    f'"{statement.heading}" is not published, '
                    f'since "{key.language}" is not among the languages in guide.toml.'
                )
            continue
        first = settled.setdefault(key, statement)
        if statement.where and first.text.split() != statement.text.split():
            same = first.field == statement.field
            way_out = "Remove one of them." if same else language_advice(languages[0])
            remarks.fault(
                f'{statement.where}: "{statement.heading}" conflicts with "{first.heading}" '
                f"in {first.where}, which is used. {way_out}"
            )
    return settled


def _enter(card: Card, key: Field, text: str, finder: Finder | None) -> str | None:
    """Put a text on the card, or say why it does not belong there."""
    if _CELL_ERROR.fullmatch(text):
        return "is a formula's error. Mend the formula."
    if key.spot > len(card.spots):
        return "is for a spot that the model lacks. Add the spot to place.toml, and train again."
    if key.spot:
        card.spots[key.spot - 1].setdefault(key.name, {})[key.language] = text
    elif key.name == "order":
        if not _NUMBER.fullmatch(text):
            return "is not a plain number. Write one such as 3 or 3.5."
        card.order = float(text.replace(",", "."))
    elif key.name in ("on_display", "off_display"):
        if (answer := _ANSWERS.get(text.lower())) is None:
            return "is neither yes nor no. Write one of those."
        card.on_display &= answer == (key.name == "on_display")
    elif key.name in MEDIA:
        if not (finder and (path := finder.file(text, place_folder(finder, card.name)))):
            return "is not a file in the place's folder, nor in the photo folder. Check its name."
        card.media.setdefault(key.name, {})[key.language] = path
    elif key.name == "link" and is_hyperlink(text):
        return "is a formula whose web address cannot be worked out. Put the address itself there."
    else:
        own = with_scheme(text) if key.name == "link" else text
        card.texts.setdefault(key.name, {})[key.language] = own
    return None


def _check_ticks(said: Mapping[str, Sequence[Statement]], remarks: Remarks) -> None:
    """A column of ticks and blanks could mean either by a blank."""
    given = [s for own in said.values() for s in own if s.field.name == "on_display" and s.where]
    if 0 < len(given) < len(said) and all(s.text.lower() == "x" for s in given):
        remarks.fault(
            f'"{given[0].heading}" is ticked for some places and empty for others, which are shown '
            'too. Write "no" for those that are not on display, or tick them all.'
        )


def _share_group_names(cards: Sequence[Card], first_language: str) -> None:
    """A room that is translated for one of its places is translated for all."""
    groups: dict[str, Texts] = {}
    for card in cards:
        own = card.texts.get("group", {})
        if first_language in own:
            shared = groups.setdefault(own[first_language].casefold(), {})
            shared |= own | shared
            card.texts["group"] = shared


def _tell_apart(cards: Sequence[Card], languages: Sequence[str]) -> None:
    """Namesakes get their artists and dates, their numbers too if need be, or their folders."""

    def told(card: Card, keys: Sequence[str]) -> str:
        return ", ".join(filter(None, (card.text(f"label {key}", languages[0]) for key in keys)))

    for language in reversed(languages):  # so that the first has the last word
        by_title: dict[str, list[Card]] = {}
        for card in cards:
            by_title.setdefault(card.title(language).casefold(), []).append(card)
        for namesakes in (group for group in by_title.values() if len(group) > 1):
            ways = [
                [told(card, ("artist", "date")) for card in namesakes],
                [told(card, ("artist", "date", "number")) for card in namesakes],
                [card.name for card in namesakes],
            ]
            distinct = next(way for way in ways if all(way) and len(set(way)) == len(way))
            for card, distinction in zip(namesakes, distinct, strict=True):
                card.distinction = distinction
