"""What the owner is told about each place, and what to do about it."""

from collections.abc import Mapping
from dataclasses import dataclass

from placeprint.terminal import counted
from placeprint_export.guide.training import Exhibit
from placeprint_export.site.catalogue import Catalogue
from placeprint_export.site.places import Card
from placeprint_export.site.remarks import quoted
from placeprint_trainer.verdicts.weaknesses import Weakness, look_alikes, weaknesses

_NAMED = 3  # look-alikes in a verdict, and places in the summary


@dataclass(frozen=True)
class Verdict:
    card: Card
    exhibit: Exhibit
    is_weak: bool
    findings: list[tuple[str, str]]
    """Each is what was found, and what to do."""


def verdicts_of(catalogue: Catalogue, exhibits: Mapping[str, Exhibit]) -> list[Verdict]:
    """In the order of the guide's list."""
    language = catalogue.languages[0]
    titles = {
        card.name: card.title(language) + (f" ({card.distinction})" if card.distinction else "")
        for card in catalogue.cards
    }
    verdicts = []
    for card in catalogue.cards:
        exhibit = exhibits[card.name]
        found = weaknesses(exhibit.measures) if card.on_display else []
        findings = [_finding(weakness, exhibit, titles) for weakness in found]
        verdicts.append(Verdict(card, exhibit, bool(found), findings or [_sound(card, exhibit)]))
    return verdicts


def summary_of(verdicts: list[Verdict]) -> str:
    shown = sum(verdict.card.on_display for verdict in verdicts)
    if weak := [verdict.card.name for verdict in verdicts if verdict.is_weak]:
        return f"The camera may miss {len(weak):,} of {counted(shown, 'place')}: {_some(weak)}."
    return "No weakness was found in any place's photos."


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return quoted(names[:_NAMED]) + more


def _finding(weakness: Weakness, exhibit: Exhibit, titles: Mapping[str, str]) -> tuple[str, str]:
    if weakness is Weakness.PLAIN:
        return (
            "Too little detail to go by",
            "Photograph it again, sharp and well lit. If it is plain itself, take in its frame or "
            "what is around it, or put its QR code beside it.",
        )
    if weakness is Weakness.ALIKE:
        others = [titles[place] for place in look_alikes(exhibit.measures)]
        return (
            f"Partly looks like {_some(others)}",
            "If they are one thing, keep one folder. If they share a frame or a background, crop "
            "that away. Otherwise test it on the check page and, if it is missed there, add a "
            "close photo of what differs.",
        )
    return (
        "Its photos leave gaps",
        f'"{exhibit.measures.loner}" overlaps none of the other photos, so some viewpoints are '
        "missing. Add photos from in between, or a slow video. If it shows something else, "
        "remove it.",
    )


def _sound(card: Card, exhibit: Exhibit) -> tuple[str, str]:
    if not card.on_display:
        return "Off display", "It is not listed, and the camera does not name it."
    if exhibit.measures.overlap is None:
        return "No weakness found", "One photo is enough if it is flat. If not, add its sides."
    return "No weakness found", "Test it on the check page."
