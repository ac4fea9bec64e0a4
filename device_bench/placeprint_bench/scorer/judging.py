"""Running a trial through the whole engine with a given scorer, and the tables of what came out."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from placeprint.pictures.frames import as_frame
from placeprint_bench.accuracy import percent, rows_by_confidence
from placeprint_bench.scorer.trials import Shown, Trial
from placeprint_trainer.engine import Engine


class Answer(NamedTuple):
    trial: Trial
    shown: Shown
    first: str | None
    """The first candidate."""
    named: bool
    confidence: float
    shortlisted: bool
    """A right place is in the shortlist's top tenth."""

    @property
    def right(self) -> bool:
        return self.first in self.shown.places


def answers_of(trial: Trial, scorer: bytes, network: bool = True) -> list[Answer]:
    """But for strangers that are taken for a place that they truly show a part of."""
    rungs = [rung for rung in trial.rungs() if network or not rung["network"]]
    engine, answers = Engine(trial.model({"rungs": rungs}, scorer)), []
    tenth = math.ceil(len(engine.model.places) / 10)
    for shown in trial.frames:
        result = engine.recognize(as_frame(shown.path, engine.model.core.useful_side))
        first = result.candidates[0].place if result.candidates else None
        listed = any(place in result.shortlist[:tenth] for place in shown.places)
        if first not in shown.overlapping:
            answers.append(
                Answer(trial, shown, first, bool(result.place), result.confidence, listed)
            )
    return answers


def _named(answers: Sequence[Answer]) -> str:
    return f"{sum(a.named for a in answers)} of {len(answers)}"


def _share_named(answers: Sequence[Answer]) -> str:
    return percent(sum(a.named and a.right for a in answers), len(answers))


ACCURACY_HEADINGS = ("Set", "Top 10%", "Top-1", "Named", "Wrong", "Strangers named")


def accuracy_rows(answers: Sequence[Answer], lean: bool) -> Iterator[tuple[str, ...]]:
    """Own photos are shown to the model of all places, and strangers to those of half of them."""
    answers = [a for a in answers if a.trial.lean == lean and a.trial.kind in ("all", "half")]
    for name, part in sorted({(a.trial.set, a.shown.part) for a in answers}):
        own = [a for a in answers if (a.trial.set, a.shown.part) == (name, part)]
        known = [a for a in own if a.trial.kind == "all" and a.shown.places]
        kind = "half" if known else "all"
        strangers = [a for a in own if a.trial.kind == kind and not a.shown.places]
        yield (
            name if part == "test" else f"{name}, {part.removeprefix('test-')}",
            percent(sum(a.shortlisted for a in known), len(known)),
            percent(sum(a.right for a in known), len(known)),
            _share_named(known),
            f"{sum(a.named and not a.right for a in known)} of {len(known)}",
            _named(strangers),
        )


FEW_HEADINGS = ("Set", "Places in a model", "Own named", "Wrong", "Strangers named")


def few_rows(answers: Sequence[Answer]) -> Iterator[tuple[str, ...]]:
    for name, kind in sorted({(a.trial.set, a.trial.kind) for a in answers}):
        own = [a for a in answers if (a.trial.set, a.trial.kind) == (name, kind)]
        if kind in ("1", "5"):
            known = [a for a in own if a.shown.places]
            wrong = sum(a.named and not a.right for a in known)
            strangers = [a for a in own if not a.shown.places]
            yield name, kind, _share_named(known), f"{wrong} of {len(known)}", _named(strangers)


def confidence_rows(answers: Sequence[Answer]) -> Sequence[tuple[str, ...]]:
    """On the models of half the places, for which every other frame is a stranger."""
    halves = [a for a in answers if a.trial.kind == "half" and not a.trial.lean and a.first]
    return rows_by_confidence([(a.confidence, a.right) for a in halves])
