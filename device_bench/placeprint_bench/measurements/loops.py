"""Fitting the regression that gives a map's loops their confidence (runtime/core/map)."""

import functools
import math
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from placeprint import _core
from placeprint.atomic import write_atomically
from placeprint.commands.options import PATH
from placeprint.map import Map
from placeprint.pictures.folders import files_by_place
from placeprint.pictures.frames import Frame, as_frame
from placeprint.terminal import say_table
from placeprint_bench.drawn.corridor import Corridor
from placeprint_bench.scorer.trials import overlaps_in

_SETS = ("robot-seasons", "sanfrancisco", "sheffield", "stockholm", "tower-rooms", "webcams-night")
"""Not gardens, on which maps are measured."""
_MOST_KEYFRAMES, _MOST_FRAMES = 8, 170
"""Of a place, and of a set."""
_CORRIDORS, _CLUTTER, _FRAMES = range(100, 112), (0.15, 0.3, 0.6, 1.2), 80
_NEAR, _FAR = 3, 6
"""A keyframe is right within the first of these many frames, and wrong beyond the second."""
_LEAST = 0.3
"""A loop's confidence is never over the scorer's, so less likely candidates do not matter."""

Example = tuple[bool, float, list[float]]
"""Whether a frame's likeliest keyframe is right, its probability by the scorer, and its terms."""


def _new_map() -> _core.Map:
    return _core.Map(Map.stock().core, _core.MAX_KEYFRAMES)


def _examples(site: _core.Map, truth: Callable[[int], bool | None]) -> Iterator[Example]:
    """Of the map's last frame: one, or none."""
    number, probability, terms = max(site.candidates(), key=lambda row: row[1], default=(0, 0, []))
    if probability > _LEAST and (right := truth(number)) is not None:
        yield right, probability, terms


def _corridor(seed: int) -> Iterator[Example]:
    """Two laps, of which the first is mapped, by `see` or by `add`. No loop is ever accepted."""
    corridor, site = Corridor(seed, clutter=_CLUTTER[seed % len(_CLUTTER)]), _new_map()
    size, mapped = (160, 120), dict[int, int]()

    def truth(frame: int, keyframe: int) -> bool | None:
        apart = min((frame - mapped[keyframe]) % _FRAMES, (mapped[keyframe] - frame) % _FRAMES)
        return apart <= _NEAR if not _NEAR < apart <= _FAR else None

    laps = (pixels for lap in (0, 1) for pixels, _ in corridor.walk(_FRAMES, 2 * seed + lap, size))
    for number, pixels in enumerate(laps):
        chooses = number < _FRAMES and seed % 3 > 0
        mapped[site.see(pixels, size, math.inf, 1, number / 2, chooses)[0]] = number
        yield from _examples(site, functools.partial(truth, number))
        if number < _FRAMES and not chooses:
            mapped[site.add(pixels, size)] = number


def _photo_set(photos: Path) -> Iterator[Example]:
    """Each half of its places as a map, which is shown the test photos of all."""

    def frame_of(path: Path) -> Frame:
        return as_frame(path, _core.LESSON_SIDE)

    def truth(mapped: dict[int, str], place: str, keyframe: int) -> bool | None:
        own = mapped[keyframe]
        return own == place if own == place or own not in overlaps[place] else None

    places, overlaps = list(files_by_place(photos / "train").items()), overlaps_in(photos)
    tests = [(p, path) for p, paths in files_by_place(photos / "test").items() for path in paths]
    for half in places[::2], places[1::2]:
        site = _new_map()
        mapped = {
            site.add(*frame_of(path)): place
            for place, paths in half
            for path in paths[:: -(-len(paths) // _MOST_KEYFRAMES)]
        }
        for place, path in tests[:: -(-len(tests) // _MOST_FRAMES)]:
            site.query(*frame_of(path), math.inf, 1, len(mapped))
            yield from _examples(site, functools.partial(truth, mapped, place))


@click.command()
@click.argument("sets", type=PATH)
@click.argument("source", type=PATH)
def fit_loops(sets: Path, source: Path) -> None:
    """Fit it on synthetic corridors and on sets under SETS, and write it to SOURCE.

    SOURCE is runtime/core/map/confidence.inc. Run this after the scorer or the stock vocabulary
    has changed.
    """
    groups = {"synthetic corridors": [own for seed in _CORRIDORS for own in _corridor(seed)]}
    groups |= {name: list(_photo_set(sets / name)) for name in _SETS}
    labels, _, terms = zip(*(own for group in groups.values() for own in group), strict=True)
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(terms, labels)
    weights = ", ".join(f"{weight:.3f}f" for weight in fitted.coef_[0])
    command = "python -m placeprint_bench.measurements fit-loops"
    write_atomically(source, f"// Written by `{command}`.\n{weights}\n".encode())

    rows, least = [], Map.stock().core.defaults[1]
    for name, group in groups.items():
        right, scored, own = map(np.array, zip(*group, strict=True))
        corrected = np.minimum(scored, fitted.predict_proba(own)[:, 1])
        named = scored >= least, corrected >= least
        rows.append((name, *(f"{(n & right).sum()}; {(n & ~right).sum()}" for n in named)))
    say_table(("Single frames, in the fit", "The scorer: right; wrong", "Corrected"), rows)
