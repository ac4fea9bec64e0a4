"""How often a model is right, wrong and silent on labelled photos."""

import collections
import itertools
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from placeprint.errors import ImageError
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint.recognizer import Recognizer
from placeprint.result import Result
from placeprint.terminal import warn
from placeprint_trainer.content.files import without_guide

TRADE_CONFIDENCES = (0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999)


class Labelled(NamedTuple):
    path: Path
    place: str | None
    """None for a stranger."""


class Outcome(NamedTuple):
    path: Path
    place: str | None
    result: Result

    @property
    def first(self) -> str | None:
        return self.result.candidates[0].place if self.result.candidates else None


@dataclass(frozen=True)
class Counts:
    photos: int
    """Of places in the model."""
    shortlisted: int
    """With the right place in the shortlist's top tenth."""
    top1: int
    named_right: int
    named_wrong: int
    unknown_photos: int
    unknown_named: int


class Trade(NamedTuple):
    """What would be named at one least confidence."""

    min_confidence: float
    named_right: int
    named_wrong: int
    unknown_named: int


def labelled_photos(
    folder: Path | None, unknown: Path | None, places: Sequence[str]
) -> list[Labelled]:
    """The photos under each place's name. Those of a place that the model lacks are strangers."""
    strangers = [Labelled(path, None) for path in (photos_in(unknown) if unknown else [])]
    if folder is None:
        return strangers
    # macOS and the rest spell one accented name with different code points.
    known = {unicodedata.normalize("NFC", name): name for name in places} | {
        name: name for name in places
    }
    found = {
        name: files
        for name, files in files_by_place(folder, without_guide(folder)).items()
        if files
    }
    labels = {
        name: known.get(name) or known.get(unicodedata.normalize("NFC", name)) for name in found
    }
    if not found:
        raise ImageError(f"{folder}: holds no photos. Give a folder that has some.")
    if not any(labels.values()):
        warn(
            f"{folder}: holds no photos of the model's places, so all count as unknown. A place's "
            f'go in a sub-folder that is named as in training, such as "{places[0]}".'
        )
    elif missing := [name for name, label in labels.items() if label is None]:
        listed = ", ".join(missing[:5]) + (
            f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        )
        warn(f"{folder}: the model has no place named {listed}. Those photos count as unknown.")
    photos = [Labelled(path, labels[name]) for name, files in found.items() for path in files]
    return photos + strangers


def score_photos(
    recognizer: Recognizer, photos: Iterable[Labelled]
) -> tuple[list[Outcome], list[str]]:
    """The outcomes, and the errors of photos that could not be read, which are also shown."""
    outcomes, errors = [], []
    for path, place in photos:
        try:
            outcomes.append(Outcome(path, place, recognizer.recognize(path)))
        except ImageError as error:
            warn(error)
            errors.append(str(error))
    return outcomes, errors


def summarize(outcomes: Sequence[Outcome], places: int) -> Counts:
    known = [outcome for outcome in outcomes if outcome.place is not None]
    tenth = math.ceil(places / 10)
    return Counts(
        photos=len(known),
        shortlisted=sum(o.place in o.result.shortlist[:tenth] for o in known),
        top1=sum(o.first == o.place for o in known),
        named_right=sum(o.result.place == o.place for o in known),
        named_wrong=sum(o.result.place not in (o.place, None) for o in known),
        unknown_photos=len(outcomes) - len(known),
        unknown_named=sum(o.place is None and o.result.place is not None for o in outcomes),
    )


def trade_at(outcomes: Sequence[Outcome], least: float) -> Trade:
    named = [o for o in outcomes if o.result.confidence >= least and o.result.confidence > 0]
    right, unknown = sum(o.first == o.place for o in named), sum(o.place is None for o in named)
    return Trade(least, right, len(named) - right - unknown, unknown)


def confused_pairs(outcomes: Sequence[Outcome]) -> list[tuple[str, str, int]]:
    """The right place, the first candidate and how often, most often first."""
    pairs = collections.Counter((o.place, o.first) for o in outcomes if o.first != o.place)
    return [
        (place, first, count) for (place, first), count in pairs.most_common() if place and first
    ]


def share(count: int, total: int) -> float | None:
    return count / total if total else None


def percent(count: int, total: int) -> str:
    return f"{100 * count / total:.1f}%" if total else "–"


def figure_rows(counts: Counts) -> list[tuple[str, str, str]]:
    rows = [
        ("Right place in the shortlist's top 10%", counts.shortlisted, counts.photos),
        ("Top-1", counts.top1, counts.photos),
        ("Named right", counts.named_right, counts.photos),
        ("Named wrong", counts.named_wrong, counts.photos),
        ("Unknown photos named", counts.unknown_named, counts.unknown_photos),
    ]
    return [
        (label, percent(count, total), f"{count} of {total}")
        for label, count, total in rows
        if total
    ]


TRADE_HEADINGS = ("Least confidence", "Named right", "Named wrong", "Unknown named")


def trade_rows(outcomes: Sequence[Outcome], counts: Counts) -> list[tuple[str, str, str, str]]:
    trades = (trade_at(outcomes, least) for least in TRADE_CONFIDENCES)
    return [
        (
            f"{least:g}",
            percent(right, counts.photos),
            percent(wrong, counts.photos),
            percent(unknown, counts.unknown_photos),
        )
        for least, right, wrong, unknown in trades
    ]


CONFIDENCE_HEADINGS = ("Confidence", "Photos", "Mean confidence", "First candidate right")
_CONFIDENCE_LEVELS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98)


def confidence_rows(outcomes: Sequence[Outcome]) -> list[tuple[str, str, str, str]]:
    """How often the first candidate is right at each level. For a stranger it never is."""
    return rows_by_confidence(
        [(o.result.confidence, o.first == o.place) for o in outcomes if o.first]
    )


def rows_by_confidence(answers: Sequence[tuple[float, bool]]) -> list[tuple[str, str, str, str]]:
    """From each first candidate's confidence, and whether it is right."""
    rows = []
    for low, high in itertools.pairwise((*_CONFIDENCE_LEVELS, math.inf)):
        if own := [answer for answer in answers if low <= answer[0] < high]:
            confidence, right = (sum(column) for column in zip(*own, strict=True))
            mean, share = f"{confidence / len(own):.1%}", percent(right, len(own))
            rows.append((f"{low:g} to {min(high, 1):g}", str(len(own)), mean, share))
    return rows
