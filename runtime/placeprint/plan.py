"""Planning a frame: the counts that bound its work, cut to fit the time that there is.

These are pure functions of their arguments, so that another runtime can repeat them.
"""

import math
from typing import NamedTuple

from placeprint.settings import Settings

ALL_ROWS = 16
"""Rows of a large frame blended into one of the working picture, when there is time."""
HEADROOM = 1.15
"""A plan must fit this many times over, since one that is stopped part-way gives nothing."""

# Shares of the side and of the first pass's keypoints, rows, and the most places; best first.
_LADDER = (
    (1.0, 1.0, ALL_ROWS, 256),
    (1.0, 1.0, 2, 256),
    (0.8, 0.8, 2, 3),
    (0.65, 0.65, 2, 3),
    (0.5, 0.55, 2, 3),
    (0.4, 0.45, 2, 3),
    (0.35, 0.35, 1, 2),
    (0.3, 0.25, 1, 2),
    (0.25, 0.2, 1, 2),
    (0.2, 0.12, 1, 2),
)


class Stages(NamedTuple):
    """One number for each stage: its units of work, or the milliseconds that a unit takes."""

    shrink: float = 0.0
    detect: float = 0.0
    describe: float = 0.0
    shortlist: float = 0.0
    verify: float = 0.0


class Source(NamedTuple):
    """A frame, as far as its cost goes."""

    width: int
    height: int
    pixel_cost: float
    """Of reading one pixel, with a grey one in a plain row as 1."""


class Pass(NamedTuple):
    keypoints: int
    places: int


class Plan(NamedTuple):
    width: int
    height: int
    rows: int
    first: Pass
    cut: tuple[str, ...]


def working_size(width: int, height: int, side: float, enlargement: float) -> tuple[int, int]:
    """A large picture shrinks to `side`. A small one goes halfway there by ratio, and to at least
    5/8 of it: enlarging finds its finest keypoints, but each step finds fewer and costs more."""
    ratio = side / max(width, height)
    zoom = min(ratio, max(math.sqrt(ratio), 0.625 * ratio), enlargement)
    return max(1, int(width * zoom + 0.5)), max(1, int(height * zoom + 0.5))


def shrink_units(source: Source, width: int, height: int, rows: int) -> float:
    rows_read = min(source.height + height, height * rows)
    resized = width != source.width or source.pixel_cost > 1
    return rows_read * source.width * source.pixel_cost + (12 * width * height if resized else 0)


def shortlist_units(new_keypoints: int, places: int) -> float:
    return new_keypoints + 300 + 0.4 * places


def verify_units(new_keypoints: int, keypoints: int, places: int, settings: Settings) -> float:
    thorough = min(places, settings.quick_places)
    screening = 0.6 * min(keypoints, settings.quick_keypoints) * places if places > thorough else 0
    return 1.5 * new_keypoints + (keypoints + 40) * thorough + screening


def pass_ms(step: Pass, described: int, places: int, settings: Settings, costs: Stages) -> float:
    new = step.keypoints - described
    return (
        costs.describe * new
        + costs.shortlist * shortlist_units(new, places)
        + costs.verify * verify_units(new, step.keypoints, min(step.places, places), settings)
    )


def plan_frame(
    source: Source, places: int, settings: Settings, costs: Stages, time_ms: float
) -> Plan | None:
    """The best plan up to the end of the first pass that fits, or None if none does."""
    whole = working_size(source.width, source.height, settings.side, settings.enlargement)
    for side, keypoints, rows, verified in _LADDER:
        size = working_size(source.width, source.height, side * settings.side, settings.enlargement)
        first = Pass(
            int(keypoints * settings.quick_keypoints), min(verified, settings.quick_places)
        )
        needed = (
            costs.shrink * shrink_units(source, *size, rows)
            + costs.detect * size[0] * size[1]
            + pass_ms(first, 0, places, settings, costs)
        )
        if needed * HEADROOM <= time_ms:
            cut = (
                ("resolution",)
                if size != whole or rows < min(ALL_ROWS, source.height / size[1])
                else ()
            )
            return Plan(*size, rows, first, cut)
    return None


def plan_second_pass(
    described: int, places: int, settings: Settings, costs: Stages, time_ms: float
) -> Pass | None:
    """As much of the deep pass as fits, or None if that would be little more than the first."""
    for share in (1.0, 0.7, 0.5, 0.3, 0.15):
        step = Pass(
            described + int(share * max(0, settings.deep_keypoints - described)),
            settings.quick_places + int(share * (settings.deep_places - settings.quick_places)),
        )
        if pass_ms(step, described, places, settings, costs) * HEADROOM <= time_ms:
            return step
    return None
