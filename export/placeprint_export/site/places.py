"""Each place's card, settled from what is said about it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from placeprint.content.fields import MEDIA, Field
from placeprint.content.names import Finder
from placeprint.content.sources import place_folder
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.statements import Info, Statement, spots_of

Texts = dict[str, str]
"""By language."""
_CELL_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")


@dataclass
class Card:
    name: str
    texts: dict[str, Texts] = field(default_factory=dict)
    """The title, text, link and group."""
    media: dict[str, dict[str, Path]] = field(default_factory=dict)
    """The picture and the audio, by language."""
    spots: list[dict[str, Texts]] = field(default_factory=list)
    order: float = math.inf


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
            card.texts["title"].setdefault(languages[0], place)
        cards.append(card)
    _share_group_names(cards, languages[0])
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
            way_out = (
                "Remove one of them."
                if first.field == statement.field
                else f'A heading without a language counts as "{languages[0]}". '
                "Put its language first under languages in guide.toml."
            )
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
        if not re.fullmatch(r"-?\d+([.,]\d{1,2})?", text):
            return "is not a plain number. Write one such as 3 or 3.5."
        card.order = float(text.replace(",", "."))
    elif key.name in MEDIA:
        if not (finder and (path := finder.file(text, place_folder(finder, card.name)))):
            return "is not a file in the place's folder, nor in the photo folder. Check its name."
        card.media.setdefault(key.name, {})[key.language] = path
    else:
        address = key.name == "link" and text.lower().startswith("www.")
        card.texts.setdefault(key.name, {})[key.language] = f"https://{text}" if address else text
    return None


def _share_group_names(cards: Sequence[Card], first_language: str) -> None:
    """A room that is translated for one of its places is translated for all."""
    groups: dict[str, Texts] = {}
    for card in cards:
        own = card.texts.get("group", {})
        if first_language in own:
            shared = groups.setdefault(own[first_language].casefold(), {})
            shared |= own | shared
            card.texts["group"] = shared
