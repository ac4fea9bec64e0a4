"""What the engine measures on a trial's frames, as examples to fit the scorer on."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.model import Model
from placeprint.pictures.frames import Frame, as_frame
from placeprint_bench.drawn.collections import is_rich
from placeprint_bench.drawn.shots import hide, spoiled
from placeprint_bench.scorer.trials import DRAWN, Shown, Trial
from placeprint_trainer.engine import Engine
from placeprint_trainer.settings import decode_settings, never_stopping

_MOST_FRAMES = 320
"""Of one trial. More frames of the same places teach little more."""
SPOILED_STRANGERS = 0.3
"""The share of strangers that are spoiled too. They far outnumber the other frames."""
_INLIERS = [*_core.MEASUREMENTS].index("inliers")
"""Is missing for a candidate with no pose, which is never scored."""
_HURRIED = ((0.8, 0.8), (0.5, 0.55), (0.35, 0.35))
"""Shares of the side and of the keypoints, such as a short budget leaves of the first rung."""


class Examples(NamedTuple):
    """One row for each candidate, each time that it would have been scored."""

    measurements: NDArray[np.float32]
    right: NDArray[np.bool_]
    """The frame shows the candidate's place."""
    stranger: NDArray[np.bool_]
    """The frame shows none of the model's places."""
    frame: NDArray[np.int32]
    place: NDArray[np.int32]
    ladder: NDArray[np.int32]
    """Which of `_ladders` the frame had climbed."""


def _ladders(settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The whole ladder, its first one, two and three rungs, and hurried forms of the first.

    None stops early, so that no example depends on the scorer that the engine has now.
    """
    rungs = [asdict(rung) for rung in never_stopping(decode_settings(settings).rungs)]
    yield from ({"rungs": rungs[:count]} for count in (None, 1, 2, 3))
    for side, share in _HURRIED:
        first = rungs[0] | {"keypoints": round(share * rungs[0]["keypoints"]), "places": 2}
        yield {"side": round(side * settings["side"]), "rungs": [first]}


def _frames(trial: Trial, side: int) -> Iterator[tuple[int, Shown, Frame]]:
    """Real photos are mostly easy, so each is also shown spoiled, and drawn paintings covered.

    Such a frame's number is the first one's plus the trial's count of frames.
    """
    rng = np.random.default_rng([len(trial.frames), *Path(trial.path).name.encode()])
    chosen = np.random.default_rng(0).permutation(len(trial.frames))[:_MOST_FRAMES]
    for number in sorted(chosen.tolist()):
        shown = trial.frames[number]
        frame = as_frame(shown.path, side)
        yield number, shown, frame
        if trial.set == DRAWN:
            change = hide if any(map(is_rich, shown.places)) else None
        else:
            change = spoiled if shown.places or rng.random() < SPOILED_STRANGERS else None
        if change:
            yield number + len(trial.frames), shown, as_frame(change(frame.pixels, rng), 0)


def examples_of(trial: Trial) -> Examples:
    model = Model(trial.model())
    engines = [Engine(trial.model(ladder)) for ladder in _ladders(model.manifest["settings"])]
    measurements, labels = [], []
    for number, shown, frame in _frames(trial, model.core.useful_side):
        for ladder in 0, 1, 2, 3, 4 + number % len(_HURRIED):
            for place, _, row in engines[ladder].examine(frame).verified:
                name = model.places[place]
                if not np.isnan(row[_INLIERS]) and name not in shown.overlapping:
                    measurements.append(row)
                    labels.append((name in shown.places, not shown.places, number, place, ladder))
    right, stranger, *numbers = np.array(labels, np.int32).reshape(-1, 5).T
    rows = np.array(measurements, np.float32).reshape(-1, len(_core.MEASUREMENTS))
    return Examples(rows, right > 0, stranger > 0, *numbers)
