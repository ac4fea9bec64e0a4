"""Synthetic sheets that cover the solids of a scene: façades, tiles, posters, leaves, bare walls.

A sheet says which surface each pixel shows. Tones come later, and differ from scene to scene.
"""

import string
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SIDE, SURFACES = 512, 2048
_KIT_SHEETS = 4
"""So many sheets in a row are built from the same windows, tiles and lettering."""


class Sheet:
    def __init__(self, rng: Generator) -> None:
        self.surfaces = np.zeros((SIDE, SIDE), np.int16)
        self.rng = rng

    def fresh(self) -> int:
        return int(self.rng.integers(1, SURFACES))

    def box(self, left: float, top: float, right: float, bottom: float, surface: int) -> None:
        x0, y0, x1, y1 = (max(0, round(at)) for at in (left, top, right, bottom))
        self.surfaces[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)] = surface

    def polygon(self, corners: NDArray[np.float64], surface: int) -> None:
        cv2.fillPoly(self.surfaces, [corners.astype(np.int32)], (surface,))

    def blob(self, x: float, y: float, size: float, surface: int) -> None:
        """An ellipse, or an outline from smooth to jagged."""
        rng = self.rng
        corners = int(rng.integers(3, 40))
        angles = np.sort(rng.uniform(0, 2 * np.pi, corners))
        radii = np.exp(rng.normal(0, rng.choice([0, 0.1, 0.4]), corners))
        outline = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        self.polygon(size * outline @ (np.eye(2) + rng.normal(0, 0.35, (2, 2))) + (x, y), surface)

    def text(self, x: float, y: float, height: float, letters: int, style: Generator) -> None:
        alphabet = [string.ascii_uppercase, string.ascii_lowercase, string.digits]
        words = "".join(self.rng.choice([*alphabet[style.integers(3)], " "], letters))
        font, weight = int(style.integers(7)), max(1, round(height * style.uniform(0.05, 0.22)))
        ink = np.zeros((SIDE, SIDE), np.uint8)
        cv2.putText(ink, words, (round(x), round(y)), font, height / 22, (255,), weight)
        self.surfaces[ink > 127] = self.fresh()


def _scatter(sheet: Sheet, count: int, least: float, most: float, built: float) -> None:
    """Things of all sizes, the small ones in front. A share `built` of them is rectangular."""
    rng = sheet.rng
    sizes = np.minimum(least * rng.random(count) ** -rng.uniform(0.5, 1), most)
    for size in np.sort(sizes)[::-1]:
        (x, y), kind = rng.uniform(0, SIDE, 2), rng.random()
        if rng.random() >= built:
            if kind < 0.8:
                sheet.blob(x, y, size, sheet.fresh())
                continue
            steps = rng.normal(0, size, 2) + rng.normal(0, 0.6 * size, (rng.integers(2, 7), 2))
            path = (steps.cumsum(0) + np.array([x, y])).astype(np.int32)
            cv2.polylines(sheet.surfaces, [path], False, (sheet.fresh(),), int(rng.integers(1, 5)))
        elif kind < 0.06:
            sheet.text(x, y, min(2 * size, 60), int(rng.integers(1, 9)), rng)
        else:
            across, down = size * np.exp(rng.normal(0, 1.3 if kind < 0.3 else 0.5) * np.r_[1, -1])
            sheet.box(x - across, y - down, x + across, y + down, sheet.fresh())


def _shapes(sheet: Sheet, kit: Generator) -> None:
    _scatter(sheet, int(np.exp(kit.uniform(4.5, 7.2))), kit.uniform(2, 6), 200, kit.random())


def _leaves(sheet: Sheet, kit: Generator) -> None:
    _scatter(sheet, 1500, kit.uniform(2, 5), 40, 0)


def _window(sheet: Sheet, box: NDArray[np.float64], kit: Generator, parts: list[int]) -> None:
    """The kit gives the frame, the sill, the arch and the bars. The glass is each window's own."""
    left, top, right, bottom = box
    edge, across, down = kit.uniform(1, 5), int(kit.integers(1, 4)), int(kit.integers(1, 4))
    if kit.random() < 0.5:
        sheet.box(left - 2 * edge, bottom, right + 2 * edge, bottom + 2 * edge, parts[0])
    if kit.random() < 0.3:
        axes = round((right - left) / 2), round((right - left) * kit.uniform(0.2, 0.5))
        middle = round((left + right) / 2), round(top)
        cv2.ellipse(sheet.surfaces, middle, axes, 0, 180, 360, (parts[1],), -1)
    sheet.box(left - edge, top - edge, right + edge, bottom + edge, parts[2])
    sheet.box(left, top, right, bottom, sheet.fresh() if sheet.rng.random() < 0.3 else parts[3])
    if sheet.rng.random() < 0.2:
        sheet.box(left, top, right, sheet.rng.uniform(top, bottom), sheet.fresh())
    for x in np.linspace(left, right, across + 1)[1:-1]:
        sheet.box(x - edge / 3, top, x + edge / 3, bottom, parts[2])
    for y in np.linspace(top, bottom, down + 1)[1:-1]:
        sheet.box(left, y - edge / 3, right, y + edge / 3, parts[2])


def _facade(sheet: Sheet, kit: Generator) -> None:
    rng, designs, parts = sheet.rng, kit.integers(1 << 30, size=3), [sheet.fresh() for _ in "12345"]
    bay, storey = kit.uniform(25, 80), kit.uniform(40, 100)
    lefts = np.cumsum(bay * rng.choice([1, 1, 1, 0.7, 1.5], 24)) - bay
    tops = np.cumsum(storey * rng.choice([1, 1, 0.7, 1.4], 16)) - storey
    for left in lefts[rng.random(24) < kit.uniform(-0.3, 1)]:
        sheet.box(left - bay / 12, 0, left + bay / 12, SIDE, parts[4])
    for top, bottom in zip(tops[tops < SIDE], tops[1:], strict=False):
        design = designs[rng.choice(3, p=[0.6, 0.25, 0.15])]
        if rng.random() < 0.6:
            sheet.box(0, top, SIDE, top + rng.uniform(1, 9), parts[rng.integers(5)])
        for left, right in zip(lefts[lefts < SIDE], lefts[1:], strict=False):
            style = np.random.default_rng(design)
            inset = style.uniform(0.08, 0.3, 2) * (right - left, bottom - top)
            if rng.random() < 0.93:
                box = np.array([left, top, right, bottom]) + np.r_[inset, -inset]
                _window(sheet, box, style, parts)
    _scatter(sheet, int(rng.integers(3, 50)), 4, 40, 0.8)


def _tiles(sheet: Sheet, kit: Generator) -> None:
    """Tiles, bricks, planks or stripes."""
    width, height = np.exp(kit.uniform(2.3, 4.4) + kit.choice([0, 0.5, -2, 2]) * np.r_[1, -1] / 2)
    y, x = np.indices((SIDE, SIDE))
    x = x + y // height % 2 * kit.choice([0, width / 2])
    own = (x // width * 131 + y // height * 977).astype(np.int64) % (SURFACES - 1) + 1
    tiles = np.where(sheet.rng.random(SURFACES) < kit.random() ** 3, np.arange(SURFACES), 0)[own]
    joint = kit.uniform(1, 4)
    sheet.surfaces[:] = np.where((x % width < joint) | (y % height < joint), 1, tiles)
    _scatter(sheet, int(sheet.rng.integers(1, 25)), 4, 60, 0.7)


def _poster(sheet: Sheet, kit: Generator) -> None:
    _scatter(sheet, int(sheet.rng.integers(5, 150)), 10, 150, 0.5)
    y = 0.0
    while y < SIDE:
        height, style = np.exp(kit.uniform(2.2, 4.2)), int(kit.integers(1 << 30))
        x, y = kit.uniform(0, 200), y + kit.uniform(0, 60)
        for _ in range(kit.integers(1, 5)):
            y += 1.4 * height
            sheet.text(
                x, y, height, int(kit.uniform(150, 450) / height), np.random.default_rng(style)
            )


def _bare_wall(sheet: Sheet, kit: Generator) -> None:
    """A few doors, frames and switches."""
    rng, design, parts = sheet.rng, kit.integers(1 << 30), [sheet.fresh() for _ in "12345"]
    for _ in range(rng.integers(2, 9)):
        corner, size = rng.uniform(0, SIDE - 60, 2), np.exp(rng.uniform(3, 5.3, 2))
        _window(sheet, np.r_[corner, corner + size], np.random.default_rng(design), parts)
    _scatter(sheet, int(rng.integers(2, 25)), 2, 40, 0.9)


KINDS: tuple[Callable[[Sheet, Generator], None], ...] = (
    _shapes,
    _facade,
    _tiles,
    _poster,
    _bare_wall,
    _leaves,
)
SHAPES, FACADE, TILES, POSTER, BARE_WALL, LEAVES = range(len(KINDS))


def draw_sheet(seed: int, kind: int, number: int) -> NDArray[np.int16]:
    sheet = Sheet(np.random.default_rng([seed, kind, number]))
    KINDS[kind](sheet, np.random.default_rng([seed, kind, number // _KIT_SHEETS, 1]))
    return sheet.surfaces
