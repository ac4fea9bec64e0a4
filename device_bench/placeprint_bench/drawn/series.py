"""Series of look-alikes: a layout, in which some parts differ from one member to the next."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from placeprint.pictures.frames import Pixels
from placeprint_bench.drawn import elements as e

_SIDE = 800


class Part(NamedTuple):
    element: e.Element
    box: tuple[float, float, float, float] = (0, 0, 1, 1)
    """Left, top, right and bottom, as shares of the picture."""
    differs: bool = False


Layout = list[Part]


def _one_of(rng: Generator, *choices: Any) -> Any:
    return choices[rng.integers(len(choices))]


def _some(rng: Generator, *parts: Part) -> Layout:
    return [part for part in parts if rng.random() < 0.55]


def _middle(rng: Generator, low: float, high: float) -> tuple[float, float, float, float]:
    size = rng.uniform(low, high) * np.array([1, rng.uniform(0.85, 1.1)])
    left, top = (1 - size) * rng.uniform(0.35, 0.65, 2)
    return left, top, left + size[0], top + size[1]


def _sign(rng: Generator, symbol: e.Element) -> Layout:
    top, high = rng.uniform(0.26, 0.36), rng.uniform(0.26, 0.48)
    trim = _some(
        rng,
        Part(e.stripes, (0, 0.9, 1, 1)),
        Part(e.stripes, (0, 0, 1, 0.06)),
        Part(e.outline, (0.03, 0.03, 0.97, 0.97)),
        Part(e.pictogram, (0.04, 0.4, 0.16, 0.6)),
        Part(e.title, (0.15, 0.8, 0.85, 0.9), rng.random() < 0.3),
    )
    head = Part(_one_of(rng, e.title, e.title, e.paragraph), (0.05, 0.07, 0.95, top - 0.05))
    return [Part(e.panel), *trim, head, Part(symbol, (0.17, top, 0.95, top + high), True)]


def _numbered_sign(rng: Generator) -> Layout:
    return _sign(rng, e.numeral)


def _signpost(rng: Generator) -> Layout:
    return _sign(rng, _one_of(rng, e.arrow, e.pictogram, e.title))


def _text_board(rng: Generator) -> Layout:
    body_differs = rng.random() < 0.75
    return [
        Part(e.panel),
        Part(e.panel, (0, 0, 1, 0.2)),
        Part(e.pictogram, (0.02, 0.02, 0.16, 0.18)),
        Part(e.title, (0.18, 0.03, 0.98, 0.17)),
        Part(e.title, (0.04, 0.22, 0.96, 0.38), not body_differs or rng.random() < 0.7),
        Part(e.paragraph, (0.04, 0.4, 0.96, 0.86), body_differs),
        *_some(rng, Part(e.title, (0.04, 0.89, 0.96, 0.97))),
    ]


def _page(rng: Generator) -> Layout:
    return [Part(e.panel), Part(e.paragraph, _middle(rng, 0.85, 0.9), True)]


def _code(rng: Generator) -> Layout:
    if rng.random() < 0.6:
        return [Part(e.panel), Part(e.code, (0.06, 0.06, 0.94, 0.94), True)]
    return [
        Part(e.panel),
        Part(e.title, (0.05, 0.04, 0.95, 0.18)),
        Part(_one_of(rng, e.code, e.barcode), (0.25, 0.22, 0.75, 0.8), True),
        Part(e.paragraph, (0.05, 0.83, 0.95, 0.97)),
    ]


def _poster(rng: Generator) -> Layout:
    art, words = _one_of(rng, (True, True), (True, False), (False, True), (False, True))
    foot = rng.uniform(0.7, 0.8)
    return [
        Part(e.panel),
        Part(e.title, (0.05, 0.03, 0.95, 0.14)),
        Part(e.picture, (0.08, 0.17, 0.92, foot), art),
        Part(e.title, (0.04, foot + 0.03, 0.96, foot + rng.uniform(0.14, 0.19)), words),
    ]


def _labelled_print(rng: Generator) -> Layout:
    side, size = rng.integers(3), rng.uniform(0.16, 0.28)
    label = [(0, 1 - size, 1, 1), (0, 0, 1, size), (0.45, 0.95 - size, 0.95, 0.95)][side]
    text = _one_of(rng, e.paragraph, e.paragraph, e.title)
    return [Part(e.picture), Part(e.panel, label), Part(text, label, True)]


def _papered_wall(rng: Generator) -> Layout:
    return [Part(e.wallpaper), Part(e.picture, _middle(rng, 0.33, 0.7), True)]


def _ornate_frame(rng: Generator) -> Layout:
    return [Part(e.picture), Part(e.picture, _middle(rng, 0.6, 0.85), True)]


def _display_case(rng: Generator) -> Layout:
    inside = _middle(rng, 0.45, 0.65)
    return [
        Part(_one_of(rng, e.panel, e.wallpaper)),
        Part(e.outline, (0.08, 0.08, 0.92, 0.92)),
        Part(e.panel, (0.1, 0.84, 0.9, 0.97)),
        Part(e.paragraph, (0.1, 0.84, 0.9, 0.97)),
        Part(e.panel, inside),
        Part(_one_of(rng, e.pictogram, e.picture), inside, True),
    ]


def _package(rng: Generator) -> Layout:
    return [
        Part(e.tinted_panel, differs=True),
        Part(e.picture, (0.25, 0.04, 0.75, 0.2)),
        Part(e.title, (0.03, 0.22, 0.97, 0.38)),
        Part(e.title, (0.05, 0.4, 0.95, 0.5), True),
        Part(e.picture, (0.12, 0.53, 0.88, 0.84), rng.random() < 0.7),
        Part(e.paragraph, (0.05, 0.86, 0.95, 0.98), rng.random() < 0.3),
    ]


def _shelf(rng: Generator) -> Layout:
    rows = [(0.06, top, 0.94, top + 0.27) for top in (0.04, 0.36, 0.68)]
    changed = rng.permutation([True, True, rng.random() < 0.7])
    parts = (Part(e.books, row, bool(own)) for row, own in zip(rows, changed, strict=True))
    return [Part(e.panel), *(Part(e.outline, row) for row in rows), *parts]


def _door(rng: Generator) -> Layout:
    plate = 0.33, 0.2, 0.67, rng.uniform(0.46, 0.56)
    return [
        Part(e.wallpaper),
        Part(e.panel, (0.2, 0.06, 0.8, 1)),
        Part(e.outline, (0.2, 0.06, 0.8, 1)),
        Part(e.outline, (0.3, 0.62, 0.7, 0.92)),
        Part(e.pictogram, (0.7, 0.5, 0.78, 0.6)),
        Part(e.panel, plate),
        Part(e.numeral, plate, True),
    ]


def _map(rng: Generator) -> Layout:
    """One map on every board, and beside it what is to be seen at this one."""
    cut = rng.uniform(0.5, 0.68)
    return [
        Part(e.panel),
        Part(e.picture, (0.03, 0.04, cut, 0.96)),
        Part(_one_of(rng, e.numeral, e.picture), (cut + 0.03, 0.05, 0.97, 0.4), True),
        Part(e.paragraph, (cut + 0.03, 0.44, 0.97, 0.95), True),
    ]


def _painting(rng: Generator) -> Layout:
    """They have nothing in common."""
    return [Part(e.picture, differs=True)]


KINDS: dict[str, Callable[[Generator], Layout]] = {
    layout.__name__.strip("_").replace("_", "-"): layout
    for layout in (_numbered_sign, _signpost, _text_board, _page, _code, _poster, _labelled_print,
                   _papered_wall, _ornate_frame, _display_case, _package, _shelf, _door, _map,
                   _painting)
}  # fmt: skip


def draw(kind: str, series: int, member: int) -> Pixels:
    """Members 0 to 7 of a series all differ."""
    rng = np.random.default_rng([series, 0])
    aspect = {"code": 1, "package": 0.55, "poster": 0.75}.get(kind, 1.3) * rng.uniform(0.85, 1.18)
    width, height = round(_SIDE * min(aspect, 1)), round(_SIDE / max(aspect, 1))
    canvas = np.zeros((height, width), np.uint8)
    for number, (element, box, differs) in enumerate(KINDS[kind](rng)):
        left, top, right, bottom = (np.array(box) * (width, height, width, height)).astype(int)
        own = member * differs
        dice = (
            np.random.default_rng([series, 1, number]),
            np.random.default_rng([series, 2, number, own]),
        )
        element(canvas[top:bottom, left:right], e.Dice(*dice, own))
    return canvas
