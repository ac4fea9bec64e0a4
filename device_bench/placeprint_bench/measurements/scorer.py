"""Fitting the scorer, and the accuracy of each set under a scorer that was fitted without it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from joblib import Parallel, delayed

from placeprint.atomic import write_atomically
from placeprint.commands.options import PATH
from placeprint.terminal import say, say_table
from placeprint_bench.accuracy import CONFIDENCE_HEADINGS
from placeprint_bench.drawn.collections import LOOK_ALIKES, PATHS
from placeprint_bench.scorer import judging
from placeprint_bench.scorer.examples import Examples, examples_of
from placeprint_bench.scorer.fitting import as_source, fit_trees, pack_scorer, table_of
from placeprint_bench.scorer.trials import DRAWN, Trial, drawn_trials, real_trials

Outcome = TypeVar("Outcome")
Measured = Sequence[tuple[Trial, Examples]]

BLIND_SCORER = "scorer.bin"
"""In a set's folder in WORK: the scorer that `blind` fitted without that set."""


def in_parallel(function: Callable[..., Outcome], jobs: Iterable[tuple[Any, ...]]) -> list[Outcome]:
    return list(Parallel(n_jobs=-1, batch_size=1)(delayed(function)(*job) for job in jobs))


def make_trials(sets: Path, work: Path) -> list[Trial]:
    work = work.resolve()
    (work / DRAWN).mkdir(parents=True, exist_ok=True)
    photos = [folder.resolve() for folder in sorted(sets.iterdir()) if (folder / "test").is_dir()]
    if not photos:
        raise click.UsageError(f"{sets}: holds no set, each of which has `train` and `test`.")
    real = in_parallel(real_trials, ((folder, work / folder.name) for folder in photos))
    drawn = in_parallel(
        drawn_trials, ((n, work / DRAWN / str(n)) for n in range(LOOK_ALIKES + PATHS))
    )
    return [trial for trials in (*real, *drawn) for trial in trials]


def measure_trials(trials: Sequence[Trial]) -> Measured:
    examples = in_parallel(examples_of, ((trial,) for trial in trials))
    return list(zip(trials, examples, strict=True))


def scorer_without(name: str | None, measured: Measured) -> bytes:
    return pack_scorer(fit_trees(table_of([own for own in measured if own[0].set != name])))


@click.command()
@click.argument("sets", type=PATH)
@click.argument("work", type=PATH)
@click.argument("source", type=PATH)
def fit(sets: Path, work: Path, source: Path) -> None:
    """Fit the scorer on the sets under SETS and on drawn look-alikes, and write it to SOURCE.

    SOURCE is runtime/core/format/scorer.inc. The models that are trained on the way stay in WORK
    and are used again, so empty it after a change to the trainer.
    """
    scorer = scorer_without(None, measure_trials(make_trials(sets, work)))
    write_atomically(source, as_source(scorer).encode())
    say(f"Wrote a scorer of {len(scorer):,} bytes. Build the engine again.")


@click.command()
@click.argument("sets", type=PATH)
@click.argument("work", type=PATH)
def blind(sets: Path, work: Path) -> None:
    """Judge each set under SETS with a scorer that was fitted without it. WORK is as for `fit`."""
    trials = make_trials(sets, work)
    measured, real = measure_trials(trials), [trial for trial in trials if trial.set != DRAWN]
    scorers = {name: scorer_without(name, measured) for name in {trial.set for trial in real}}
    for name, scorer in scorers.items():
        write_atomically(work / name / BLIND_SCORER, scorer)

    def judged(some: Sequence[Trial], network: bool) -> list[judging.Answer]:
        found = in_parallel(judging.answers_of, ((own, scorers[own.set], network) for own in some))
        return [answer for own in found for answer in own]

    answers = judged(real, True)
    alone = judged([own for own in real if own.kind in ("all", "half") and not own.lean], False)
    for title, headings, rows in (
        ("At the default size", judging.ACCURACY_HEADINGS, judging.accuracy_rows(answers, False)),
        ("Without the network", judging.ACCURACY_HEADINGS, judging.accuracy_rows(alone, False)),
        ("At 20 kB a place", judging.ACCURACY_HEADINGS, judging.accuracy_rows(answers, True)),
        ("Models of few places", judging.FEW_HEADINGS, judging.few_rows(answers)),
        ("Confidence", CONFIDENCE_HEADINGS, judging.confidence_rows(answers)),
    ):
        say()
        say(title)
        say_table(headings, list(rows))
