"""What each rung of the ladder earns and costs."""

import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from placeprint.commands.options import PATH
from placeprint.pictures.frames import Frame, as_frame
from placeprint.terminal import say_table
from placeprint_bench.measurements.scorer import in_parallel, make_trials
from placeprint_bench.scorer.trials import DRAWN, Trial
from placeprint_trainer.engine import Engine
from placeprint_trainer.settings import LADDER, decode_settings

_MOST_FRAMES = 100


class Climb(NamedTuple):
    """One frame that came to one rung."""

    rung: int
    stranger: bool
    right: int
    """1 if only the ladder with this rung names it rightly, and -1 if only that without it does."""
    wrong: int
    ms: float


def timed(call: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Its result, and its processor time in milliseconds."""
    start = time.thread_time()
    return call(*arguments), 1000 * (time.thread_time() - start)


def _climbs(trial: Trial) -> list[Climb]:
    rungs = trial.rungs()
    if len(rungs) != len(LADDER) or not any(rung["own_angles"] for rung in rungs):
        return []
    steps = range(1, len(rungs))
    whole = Engine(trial.model({"rungs": rungs}))
    below = {n: Engine(trial.model({"rungs": rungs[:n]})) for n in steps} | {len(rungs): whole}
    without = {n: Engine(trial.model({"rungs": rungs[:n] + rungs[n + 1 :]})) for n in steps}
    sure = [rung.sure for rung in decode_settings(whole.model.manifest["settings"]).rungs]

    def climb(frame: Frame, places: list[str], excused: list[str]) -> Iterator[Climb]:
        def named(engine: Engine) -> np.ndarray:
            place = engine.recognize(frame).place
            return np.array([place in places, place not in (None, *places, *excused)], int)

        outcome, (last, spent) = named(whole), timed(below[1].recognize, frame)
        for n in steps:
            if last.confidence >= sure[n - 1]:
                return
            now, ms = timed(below[n + 1].recognize, frame)
            right, wrong = outcome - named(without[n])
            yield Climb(n, not places, right, wrong, ms - spent)
            last, spent = now, ms

    side = whole.model.core.useful_side
    shown = trial.frames[:: 1 + len(trial.frames) // _MOST_FRAMES]
    return [row for s in shown for row in climb(as_frame(s.path, side), s.places, s.overlapping)]


def _row(number: int, climbs: list[Climb]) -> tuple[str, ...]:
    rung, strangers = LADDER[number], [own for own in climbs if own.stranger]
    kinds = {
        "network": rung.network,
        "mirrored": rung.mirror,
        "turned": rung.own_angles,
        "guided": rung.guided,
        "zoomed": rung.zoom > 1,
        "deep": rung.screened > 0,
    }
    return (
        next((name for name, own in kinds.items() if own), "fine"),
        f"{sum(own.right for own in climbs):+}",
        f"{sum(own.wrong for own in climbs):+}",
        f"{statistics.fmean([own.ms for own in strangers] or [0]):.2f}",
    )


@click.command()
@click.argument("sets", type=PATH)
@click.argument("work", type=PATH)
def ladder(sets: Path, work: Path) -> None:
    """Leave out each rung in turn, on models of half of each set's places. WORK is as for `fit`."""
    trials = [own for own in make_trials(sets, work) if own.kind == "half" and own.set != DRAWN]
    climbs = [row for own in in_parallel(_climbs, ((own,) for own in trials)) for row in own]
    rows = [_row(n, [own for own in climbs if own.rung == n]) for n in range(1, len(LADDER))]
    say_table(("Rung", "Named", "Wrong", "A stranger's ms"), rows)
