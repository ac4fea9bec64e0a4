"""The parts that signs, posters and exhibits are drawn from. Each fills a box of a grey picture.

`style` gives what a whole series has in common, and `own` what one member has to itself.
"""

import functools
import string
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from placeprint.pictures.frames import Pixels
from placeprint_trainer.views.textures import texture


class Dice(NamedTuple):
    style: Generator
    own: Generator
    member: int
    """Members with different numbers get different numerals and arrows."""


Element = Callable[[Pixels, Dice], None]


def paint(box: Pixels, mask: Pixels, tone: float) -> None:
    share = cv2.resize(mask, box.shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255)
    box[:] = box * (1 - share) + tone * share


def noise(rng: Generator, width: int, height: int, roughness: float) -> np.ndarray:
    """Clouds with a standard deviation of 1. Roughness is from 0.3, smooth, to 0.8."""
    total = np.zeros((2, 2), np.float32)
    for octave in range(8, -1, -1):
        size = max(width >> octave, 2), max(height >> octave, 2)
        fresh = rng.standard_normal(size[::-1], np.float32) * np.float32(roughness ** (8 - octave))
        total = cv2.resize(total, size, interpolation=cv2.INTER_CUBIC) + fresh
    return np.asarray((total - total.mean()) / total.std())


def painting(rng: Generator, width: int, height: int) -> Pixels:
    """From bold shapes to a soft, dull landscape."""
    shapes = texture(rng, width, height, int(width * height / rng.uniform(300, 3000)) + 3)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    x, y = (at + rng.uniform(0, 14) * noise(rng, width, height, 0.7) for at in (x, y))
    brushed = cv2.remap(shapes, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    bold = rng.random() ** 0.7
    mixed = bold * (brushed - 128.0) + (1 - bold) * 50 * noise(rng, width, height, 0.72)
    calm = np.clip(1 + rng.uniform(0, 0.7) * noise(rng, width, height, 0.3), 0.1, 1)
    picture = rng.uniform(80, 170) + mixed * calm * rng.uniform(0.35, 1.1)
    return np.asarray(np.clip(picture, 0, 255), np.uint8)


@functools.cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(64)


def _ink(box: Pixels, rng: Generator) -> float:
    return rng.uniform(0, 60) if box.mean() > 128 else rng.uniform(200, 255)


def _words(rng: Generator, letters: int) -> str:
    text = ""
    while len(text) < letters:
        syllables = (rng.choice(list("bcdfghklmnprstvw")) + rng.choice(list("aeiou")) for _ in "ab")
        text += "".join(syllables) + "".join(rng.choice(list("nrstley"), rng.integers(3))) + " "
    return text.strip()


def _lettering(box: Pixels, lines: list[str], rng: Generator) -> None:
    """The lines fill the box's height, and are cut off at its width."""
    heavy, narrow, centred = int(rng.integers(4)), rng.uniform(0.8, 1.3), rng.random() < 0.6
    height = 80 * len(lines)
    width = max(1, round(height * narrow * box.shape[1] / box.shape[0]))
    mask = Image.new("L", (width, height))
    for row, line in enumerate(lines):
        at, anchor = (width / 2, "mm") if centred else (8, "lm")
        ImageDraw.Draw(mask).text(
            (at, 80 * row + 40), line, 255, _font(), anchor, stroke_width=heavy
        )
    paint(box, np.asarray(mask), _ink(box, rng))


def _letters_across(box: Pixels, lines: int) -> int:
    return max(1, int(2.2 * lines * box.shape[1] / box.shape[0]) - 5)


def title(box: Pixels, dice: Dice) -> None:
    text = _words(dice.own, min(_letters_across(box, 1), 16))
    _lettering(box, [text.upper() if dice.style.random() < 0.5 else text.title()], dice.style)


def paragraph(box: Pixels, dice: Dice) -> None:
    count = max(1, round(box.shape[0] / dice.style.uniform(26, 60)))
    lines = [_words(dice.own, _letters_across(box, count)) for _ in range(count)]
    _lettering(box, lines, dice.style)


def numeral(box: Pixels, dice: Dice) -> None:
    """A figure or a letter, alone or after something that the series shares."""
    signs = dice.style.permutation(list(dice.style.choice([string.digits, "ABCDEHKLMNRSTX"])))
    room = box.shape[1] / box.shape[0]
    before = ["", "", str(dice.style.integers(1, 10)), _words(dice.style, 1).title()[:4] + " "]
    prefix = before[dice.style.integers(2 + (room > 1.3) + (room > 2.6))]
    _lettering(box, [prefix + signs[dice.member % len(signs)]], dice.style)


def arrow(box: Pixels, dice: Dice) -> None:
    side = min(box.shape)
    shaft = dice.style.uniform(0.08, 0.16)
    half = np.array([[-0.45, shaft], [0.05, shaft], [0.05, 0.33], [0.47, 0]])
    turn = np.pi / 4 * dice.style.permutation(8)[dice.member % 8]
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    points = np.concatenate([half, half[::-1] * (1, -1)]) @ rotation * side
    mask = np.zeros(box.shape, np.uint8)
    cv2.fillPoly(
        mask, [(points + np.array(box.shape[::-1]) / 2).astype(np.int32)], 255, cv2.LINE_AA
    )
    paint(box, mask, _ink(box, dice.style))


def pictogram(box: Pixels, dice: Dice) -> None:
    mask, size = np.zeros(box.shape, np.uint8), np.array(box.shape[::-1])
    for _ in range(dice.own.integers(3, 8)):
        points = (dice.own.uniform(0.1, 0.9, (3, 2)) * size).astype(np.int32)
        a, b, width = points[0].tolist(), points[1].tolist(), max(1, min(box.shape) // 12)
        if (kind := dice.own.random()) < 0.3:
            cv2.circle(mask, a, int(width * dice.own.uniform(1, 2)), 255, -1, cv2.LINE_AA)
        elif kind < 0.7:
            cv2.line(mask, a, b, 255, width, cv2.LINE_AA)
        else:
            cv2.fillPoly(mask, [points], 255, cv2.LINE_AA)
    paint(box, mask, _ink(box, dice.style))


def code(box: Pixels, dice: Dice) -> None:
    """Square cells, some of which the whole series shares, as in a QR code or a marker."""
    side = int(dice.style.choice([6, 8, 14, 21, 25, 29, 33]))
    shared = dice.style.random((side, side)) < dice.style.uniform(0, 0.5)
    shared[:, : int(side * dice.style.uniform(0, 0.4))] = True
    cells = np.where(shared, dice.style.random(shared.shape), dice.own.random(shared.shape)) < 0.5
    if side > 20:
        finder = np.pad(np.pad(np.ones((3, 3), bool), 1), 1, constant_values=True)
        cells[:7, :7] = cells[:7, -7:] = cells[-7:, :7] = finder
    paint(box, np.uint8(255) * cells.repeat(24, 0).repeat(24, 1), _ink(box, dice.style))


def barcode(box: Pixels, dice: Dice) -> None:
    bars = np.uint8(255) * (dice.own.random((1, 60)) < 0.5)
    paint(box, bars.repeat(16, 1), _ink(box, dice.style))


def picture(box: Pixels, dice: Dice) -> None:
    box[:] = painting(dice.own, box.shape[1], box.shape[0])


def wallpaper(box: Pixels, dice: Dice) -> None:
    width, height = dice.style.integers(30, 130, 2).tolist()
    tile = cv2.resize(painting(dice.style, 160, 160), (width, height), interpolation=cv2.INTER_AREA)
    repeats = box.shape[0] // height + 1, box.shape[1] // width + 1
    box[:] = np.tile(tile, repeats)[: box.shape[0], : box.shape[1]]


def stripes(box: Pixels, dice: Dice) -> None:
    y, x = np.indices(box.shape)
    period, slant = dice.style.uniform(30, 90), dice.style.choice([-1, 0, 1])
    paint(box, np.uint8(255) * ((x + slant * y) % period < period / 2), _ink(box, dice.style))


def panel(box: Pixels, dice: Dice) -> None:
    """One flat tone: dark or light, so that lettering shows on it."""
    box[:] = dice.style.choice([dice.style.uniform(20, 110), dice.style.uniform(150, 250)])


def tinted_panel(box: Pixels, dice: Dice) -> None:
    """Another colour, which in grey may be nearly the same."""
    box[:] = np.clip(dice.style.uniform(50, 210) + dice.own.normal(0, 30), 0, 255)


def outline(box: Pixels, dice: Dice) -> None:
    corner, width = (box.shape[1] - 1, box.shape[0] - 1), int(dice.style.integers(4, 24))
    cv2.rectangle(box, (0, 0), corner, (_ink(box, dice.style),), width)


def books(box: Pixels, dice: Dice) -> None:
    left = 0
    while (width := int(dice.own.integers(18, 50))) + left < box.shape[1]:
        spine = box[int(dice.own.uniform(0, 0.35) * box.shape[0]) :, left : left + width - 2]
        own = Dice(dice.own, dice.own, 0)
        panel(spine, own)
        lying = np.ascontiguousarray(spine.T)
        title(lying, own)
        spine[:] = lying.T
        left += width
