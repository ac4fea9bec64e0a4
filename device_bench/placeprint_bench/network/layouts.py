"""Synthetic scenes in three dimensions: streets, rooms, small objects and flat pictures.

Lengths are in metres, with y up and the camera looking along z. Each function lays out `count`
scenes at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from placeprint_bench.network.sheets import BARE_WALL, FACADE, LEAVES, POSTER, SHAPES, TILES

Values = NDArray[Any]
Numbers = float | tuple[float, ...] | Values
BOX, BALL, CYLINDER, BUSH = range(4)
SOLIDS = 40
"""In each scene. The first is a box that is seen from within: the room, or the ground and sky."""
_ANY = (SHAPES, SHAPES, FACADE, TILES, POSTER, BARE_WALL)


@dataclass
class Solids:
    """Each array starts with (scenes, solids)."""

    shape: Values
    centre: Values
    reach: Values
    """Half its size along each of its axes."""
    turn: Values
    """A rotation vector."""
    sheet: Values
    """The kind that covers it."""
    span: Values
    """The metres that one sheet covers."""
    contrast: Values
    presence: Values
    """The chance that a view has it. Cars and people come and go."""


class Layout(NamedTuple):
    solids: Solids
    eye: Values
    """(scenes, 3)"""
    target: Values
    freedom: Values
    """(scenes, 3): how far the eye of one view strays from that of another, at most."""
    roll: Values
    """(scenes,): likewise for the camera's roll, in radians."""
    outdoors: Values
    """(scenes,): all sides of the first solid but the ground are sky."""


class _Builder:
    def __init__(self, rng: Generator, count: int) -> None:
        self.rng, self.count = rng, count
        self.parts: list[Solids] = []

    def between(self, low: Numbers, high: Numbers, number: int = 1) -> Values:
        """(scenes, number, n) values, for bounds of n values."""
        shape = self.count, number, np.shape(np.atleast_1d(low))[-1]
        return np.asarray(low + self.rng.random(shape) * np.subtract(high, low))

    def sizes(self, low: Numbers, high: Numbers, number: int = 1) -> Values:
        return np.exp(self.between(np.log(low), np.log(high), number))

    def add(
        self,
        shapes: Sequence[int],
        centre: Values,
        reach: Values,
        sheets: Sequence[int],
        span: Numbers,
        turn: Numbers = 0,
        contrast: Numbers = 1,
        presence: float = 1,
    ) -> None:
        """`turn` is the spread of the rotation vectors."""
        rng, size = self.rng, centre.shape[:2]
        self.parts.append(
            Solids(
                rng.choice(shapes, size),
                centre,
                np.broadcast_to(reach, centre.shape),
                rng.normal(0, 1, centre.shape) * turn,
                rng.choice(sheets, size),
                np.exp(rng.normal(0, 0.4, size)) * span,
                rng.uniform(0.4, 1.3, size) * contrast,
                np.full(size, presence, float),
            )
        )

    def layout(
        self, eye: Values, target: Values, freedom: Numbers, roll: float, outdoors: bool
    ) -> Layout:
        solids = _joined(self.parts, 1)
        if (missing := SOLIDS - solids.shape.shape[1]) > 0:
            nowhere = np.zeros((self.count, missing, 3))
            self.add([BOX], nowhere, nowhere + 1, [SHAPES], 1, presence=0)
            solids = _joined(self.parts, 1)
        each = np.ones(self.count)
        stray = np.broadcast_to(freedom, eye.shape)[:, 0]
        return Layout(solids, eye[:, 0], target[:, 0], stray, roll * each, each * outdoors > 0)


def _joined(parts: Sequence[Solids], axis: int) -> Solids:
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Solids))
    return Solids(*(np.concatenate(column, axis) for column in columns))


def _standing(centre: Values, reach: Values) -> tuple[Values, Values]:
    return centre + reach * (0, 1, 0), reach


def _street(rng: Generator, count: int) -> Layout:
    b = _Builder(rng, count)
    ground = np.tile([0.0, 300, 0], (count, 1, 1))
    b.add(
        [BOX], ground, ground + np.array([300, 0, 300]), [TILES, LEAVES, SHAPES], 25, contrast=0.5
    )
    # A path runs through some scenes, with everything to its sides.
    width = b.between(-6, 6).clip(0)

    def spots(number: int, across: float, near: float, far: float, reach: Values) -> Values:
        at = b.between((-across, 0, near), (across, 0, far), number)
        at[..., :1] += np.sign(at[..., :1]) * (width + reach[..., :1] * (width > 0))
        return at

    reach = b.sizes((2, 2, 3), (10, 14, 12), 9)
    houses = _standing(spots(9, 20, 16, 55, reach), reach)
    b.add([BOX], *houses, [FACADE] * 4 + [SHAPES], 28, (0, 0.3, 0) * b.between(-1, 2).clip(0))
    # Balconies, cornices and wings stand out from the houses.
    at = houses[0][:, :8] + reach[:, :8] * b.between((-1, -0.7, -1), (1, 1, -0.6), 8)
    b.add([BOX, BOX, CYLINDER], at, b.sizes((0.2, 0.1, 0.5), (6, 4, 3), 8), _ANY, 12)
    reach = b.sizes((0.6, 0.6, 0.6), (4, 4, 4), 7) * b.between(0.1, 1.3)
    b.add([BUSH], spots(7, 12, 7, 35, reach) + b.between(0, 2, 7) * reach * (0, 1, 0), reach,
          [LEAVES], 14)  # fmt: skip
    reach = b.sizes((0.03, 0.5, 0.03), (0.4, 5, 0.4), 6)
    b.add([BOX, CYLINDER], *_standing(spots(6, 5, 4, 25, reach), reach), _ANY, 8, contrast=0.4)
    reach = b.sizes((0.02, 0.02, 2), (0.3, 0.5, 14), 5)
    at = spots(5, 3, 8, 20, reach) + b.between((0, 0.3, 0), (0, 3.5, 0), 5)
    b.add([BOX], at, reach, _ANY, 8, (0, 1, 0) * (width == 0), 0.5)
    reach = b.sizes((0.2, 0.6, 0.2), (2, 0.9, 1), 4)
    at = b.between((-7, 0, 5), (7, 0, 20), 4)
    b.add([BOX, BALL], *_standing(at, reach), _ANY, 6, (0, 1, 0), presence=0.4)
    eye, target = b.between((-1, 1, -2), (1, 3, 2)), b.between((-8, 1, 22), (8, 9, 26))
    return b.layout(eye, target, (3.5, 0.4, 4), 0.06, True)


def _room(rng: Generator, count: int) -> Layout:
    """From a narrow, bare corridor to a crowded hall."""
    b = _Builder(rng, count)
    room = b.sizes((0.9, 1.25, 4), (6, 2.5, 14))
    middle, plain = room * (0, 1, 0), b.between(0.25, 1.1)[..., 0]
    b.add([BOX], middle, room, [BARE_WALL, BARE_WALL, TILES, FACADE], 9, contrast=plain)
    full = b.between(0.15, 1.2)

    def on_sides(number: int, axis: int) -> Values:
        at = b.between((-1, -0.8, -0.4), (1, 0.8, 1), number)
        at[..., axis] = 1 if axis else np.sign(at[..., axis])
        return np.asarray(at * room + middle)

    def some(reach: Values) -> Values:
        return np.where(b.between(0, 1, reach.shape[1]) < full, reach, 1e-3)

    b.add([BOX], on_sides(11, 0), some(b.sizes((0.02, 0.1, 0.05), (0.4, 1.5, 1), 11)), _ANY, 3)
    b.add([BOX], on_sides(4, 2), some(b.sizes((0.1, 0.1, 0.02), (1.2, 1.3, 0.4), 4)), _ANY, 3)
    b.add([BOX, BALL], on_sides(6, 1), some(b.sizes((0.05, 0.02, 0.05), (2, 0.3, 1), 6)), _ANY, 5)
    reach = some(b.sizes((0.03, 0.1, 0.03), (0.7, 0.9, 0.7), 16))
    at = b.between((-1, 0, -0.2), (1, 0, 1), 16) * room + b.between(-1, 0.8, 16).clip(0) * (0, 1, 0)
    b.add([BOX, BOX, BOX, BALL, CYLINDER], *_standing(at, reach), _ANY, 4, (0, 0.3, 0), plain)
    at = b.between((-1, 0, -0.2), (1, 0, 1), 2) * room
    b.add(
        [BALL], *_standing(at, b.sizes((0.2, 0.7, 0.2), (0.3, 0.9, 0.3), 2)), _ANY, 3, presence=0.3
    )
    eye = b.between((-0.3, 0, -0.6), (0.3, 0, -0.2)) * room + b.between((0, 0.6, 0), (0, 1.7, 0))
    target = eye + b.between((-4, -1, 5), (4, 1, 6)) * (b.between(0, 1) * (1, 0, 0) + (0, 1, 1))
    return b.layout(eye, target, room * (0.25, 0, 0) + (0, 0.15, 0.9), 0.06, False)


def _small_object(rng: Generator, count: int) -> Layout:
    """A toy, a cup or a package, mostly smooth, before a plain or a changing background."""
    b = _Builder(rng, count)
    around = np.full((count, 1, 3), 9.0)
    b.add([BOX], 0 * around, around, _ANY, 14, contrast=b.between(-1, 1).clip(0)[..., 0])
    printed = b.between(-0.3, 1.3).clip(0.03)[..., 0]
    shapes, sheets = [BOX, BALL, BALL, CYLINDER], [SHAPES, POSTER, POSTER, BARE_WALL]
    body = b.sizes((0.4, 0.35, 0.4), (1.1, 1, 0.9), 2)
    b.add(shapes, b.between((-0.2,) * 3, (0.2,) * 3, 2), body, sheets, 3.5, (0.1, 1, 0.1), printed)
    limbs = b.sizes((0.05, 0.05, 0.05), (0.5, 0.6, 0.4), 18) * b.between(0.3, 1.1)
    at = b.between((-1.2,) * 3, (1.2,) * 3, 18) * body[:, :1]
    b.add(shapes, at, limbs, sheets, 4, b.between(0, 1), printed)
    at, reach = b.between((-5, -4, 2), (5, 3, 7), 16), b.sizes((0.2,) * 3, (1.2,) * 3, 16)
    b.add(shapes, at, reach * (b.between(0, 1) < 0.5).clip(1e-3), _ANY, 4, 0.3, presence=0.5)
    eye, target = b.between((-1, 0, -3.4), (1, 1.8, -2.4)), b.between((-0.1,) * 3, (0.1,) * 3)
    return b.layout(eye, target, (1.3, 0.6, 0.3), 0.2, False)


def _flat_picture(rng: Generator, count: int) -> Layout:
    """One rich wall, with things in front of it."""
    b = _Builder(rng, count)
    wall = np.tile([12.0, 12, 6], (count, 1, 1))
    b.add(
        [BOX], wall * (0, 0, -1), wall, [SHAPES] * 3 + [FACADE, POSTER, LEAVES], 5.5, contrast=1.2
    )
    at = b.between((-2.5, -2, -0.3), (2.5, 2, 0), 30)
    reach = b.sizes((0.03, 0.03, 0.02), (0.9, 0.9, 0.2), 30) * b.between(0.05, 1)
    b.add(
        [BOX, BOX, BALL, BUSH], at, reach, (*_ANY, LEAVES), 4, (0, 0, 1) * (b.between(0, 1) < 0.3)
    )
    eye, target = (
        b.between((-1.5, -1, -4), (1.5, 0.5, -3)),
        b.between((-0.3, -0.3, 0), (0.3, 0.3, 0)),
    )
    return b.layout(eye, target, (1.3, 0.7, 0.5), 0.12, False)


_SHARES = {_street: 0.35, _room: 0.25, _small_object: 0.15, _flat_picture: 0.25}


def lay_out(rng: Generator, count: int) -> Layout:
    counts = rng.multinomial(count, [*_SHARES.values()])
    parts = [kind(rng, own) for kind, own in zip(_SHARES, counts, strict=True) if own]
    solids, *rest = zip(*parts, strict=True)
    return Layout(_joined(solids, 0), *(np.concatenate(column) for column in rest))
