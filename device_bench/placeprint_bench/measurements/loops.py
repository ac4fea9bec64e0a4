"""Fitting the regression that gives a map's loops their confidence (runtime/core/map)."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression

from placeprint import _core
from placeprint.atomic import write_atomically
from placeprint.commands.options import PATH
from placeprint.map import Map
from placeprint.pictures.frames import Frame, as_frame
from placeprint.terminal import say_table
from placeprint_bench.drawn import laps

_SITES = range(100, 118)
"""Maps are tested and measured on others."""
_NEAR, _FAR = 3, 6
"""A keyframe is right within the first of these many frames, and wrong beyond the second."""
_LEAST = 0.5
"""A loop's confidence is never over the scorer's, so less likely candidates do not matter."""
_ELSEWHERE = math.nan


class Example(NamedTuple):
    """A frame's likeliest keyframe."""

    case: str
    right: bool
    probability: float
    """By the scorer."""
    terms: list[float]


def _new_map() -> _core.Map:
    return _core.Map(Map.stock().core, _core.MAX_KEYFRAMES)


def _example(
    case: str, site: _core.Map, steps: Mapping[int, int], step: float
) -> Iterator[Example]:
    """Of the map's last frame: one, or none. Steps are those of a lap, for each keyframe too."""
    number, probability, terms = max(site.candidates(), key=lambda row: row[1], default=(0, 0, []))
    if probability > _LEAST:
        apart = min((step - steps[number]) % laps.FRAMES, (steps[number] - step) % laps.FRAMES)
        if not _NEAR < apart <= _FAR:
            yield Example(case, apart <= _NEAR, probability, terms)


def _examples(seed: int) -> Iterator[Example]:
    """The first lap is mapped, by `see` or by `add`. No loop is ever accepted."""
    first, second, elsewhere = (
        [as_frame(f, _core.LESSON_SIDE) for f in w] for w in laps.draw(seed)
    )
    site, steps, chooses = _new_map(), dict[int, int](), seed % 4 < 2
    for step, frame in enumerate(first):
        steps[site.see(*frame, math.inf, 1, step / 2, chooses)[0]] = step
        yield from _example("A first lap", site, steps, step)
        if not chooses:
            steps[site.add(*frame)] = step
    walk: list[tuple[float, Frame]] = [*enumerate(second), *((_ELSEWHERE, f) for f in elsewhere)]
    for number, (at, frame) in enumerate(walk):
        site.see(*frame, math.inf, 1, number / 2, False)
        yield from _example("A second lap, and on to a look-alike", site, steps, at)
    for step in range(0, len(elsewhere), 6):
        lone = _new_map()
        steps = {lone.add(*first[step]): step}
        for at, frame in (step, second[step]), (_ELSEWHERE, elsewhere[step]):
            lone.query(*frame, math.inf, 1, 1)
            yield from _example("A map of one keyframe", lone, steps, at)


@click.command()
@click.argument("source", type=PATH)
def fit_loops(source: Path) -> None:
    """Fit the confidence of a map's loops on synthetic walks, and write it to SOURCE.

    SOURCE is runtime/core/map/confidence.inc. Run this after the scorer or the stock vocabulary
    has changed, and then build again.
    """
    cv2.setNumThreads(1)
    examples = (own for seed in _SITES for own in _examples(seed))
    cases, right, scored, terms = map(np.array, zip(*examples, strict=True))
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(terms, right)
    weights = ", ".join(f"{weight:.3f}f" for weight in fitted.coef_[0])
    command = "python -m placeprint_bench.measurements fit-loops"
    write_atomically(source, f"// Written by `{command}`.\n{weights}\n".encode())

    def accepted(case: str, probabilities: np.ndarray) -> str:
        loops = right[(cases == case) & (probabilities >= Map.stock().core.defaults[1])]
        return f"{loops.sum()}; {(~loops).sum()}"

    corrected = np.minimum(scored, fitted.predict_proba(terms)[:, 1])
    rows = ((c, accepted(c, scored), accepted(c, corrected)) for c in dict.fromkeys(cases))
    say_table(("Synthetic frames, in the fit", "The scorer: right; wrong", "Corrected"), rows)
