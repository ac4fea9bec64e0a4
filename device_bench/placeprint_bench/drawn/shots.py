"""Photographing a drawn picture: from anywhere, and covered, lit, bent or blurred."""

import functools
import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from placeprint.pictures.frames import Pixels
from placeprint_bench.drawn import elements as e
from placeprint_trainer.engine import camera_move

SIZE = 640, 480
Change = Callable[[Pixels, Generator], Pixels]


@functools.cache
def _scenery(number: int) -> Pixels:
    return e.painting(np.random.default_rng([number, 9]), 1200, 900)


def _backdrop(rng: Generator, width: int, height: int, trained: bool = False) -> Pixels:
    """Training photos have sceneries of their own, or a stranger would truly show their place."""
    whole = _scenery(int(rng.integers(24)) + 24 * trained)
    left, top = rng.integers(0, (500, 380))
    part = cv2.resize(whole[top : top + 520, left : left + 700], (width, height))
    return np.asarray(part if rng.random() < 0.75 else part // 8 + rng.integers(200), np.uint8)


def _bytes(values: np.ndarray) -> Pixels:
    return np.asarray(np.clip(values, 0, 255), np.uint8)


def _shrunk(picture: Pixels, zoom: float) -> Pixels:
    return np.asarray(cv2.resize(picture, None, None, zoom, zoom, cv2.INTER_AREA))


def _from_the_middle(picture: Pixels) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's x and y, in halves of the long side."""
    y, x = np.indices(picture.shape, np.float32)
    half = max(picture.shape) / 2
    return (x - picture.shape[1] / 2) / half, (y - picture.shape[0] / 2) / half


def _remapped(picture: Pixels, x: np.ndarray, y: np.ndarray) -> Pixels:
    half = max(picture.shape) / 2
    x, y = x * half + picture.shape[1] / 2, y * half + picture.shape[0] / 2
    x, y = x.astype(np.float32), y.astype(np.float32)
    return np.asarray(cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))


def glare(picture: Pixels, rng: Generator) -> Pixels:
    x, y = _from_the_middle(picture)
    at, radii = rng.uniform(-0.55, 0.55, 2), rng.uniform(0.08, 0.32, 2)
    spot = np.exp(-(((x - at[0]) / radii[0]) ** 2) - ((y - at[1]) / radii[1]) ** 2)
    return _bytes(picture + rng.uniform(150, 420) * spot)


def shade(picture: Pixels, rng: Generator) -> Pixels:
    """A shadow with a straight border, or the dappled one of a tree."""
    (x, y), turn = _from_the_middle(picture), rng.uniform(0, 2 * np.pi)
    side = x * np.cos(turn) + y * np.sin(turn) + rng.uniform(-0.3, 0.3)
    if rng.random() < 0.3:
        side = 0.3 * e.noise(rng, picture.shape[1], picture.shape[0], 0.55)
    dark = np.clip(side / rng.uniform(0.005, 0.1), 0, 1) * rng.uniform(0.35, 0.75)
    return _bytes(picture * (1 - dark))


def lamplight(picture: Pixels, rng: Generator) -> Pixels:
    """Pools of light in the dark, and tones that change places, as windows and walls do."""
    tones = np.interp(
        np.arange(256), np.linspace(0, 255, 6), np.linspace(20, 235, 6) + rng.normal(0, 60, 6)
    )
    light = np.exp(0.7 * e.noise(rng, picture.shape[1], picture.shape[0], 0.6) - 0.4)
    return _bytes(tones.astype(np.float32)[picture] * light)


def reflection(picture: Pixels, rng: Generator) -> Pixels:
    """Of the room, in the glass."""
    share = rng.uniform(0.12, 0.35)
    return _bytes(picture * (1 - share) + _backdrop(rng, *picture.shape[::-1]) * share)


def _covered(picture: Pixels, rng: Generator, mask: Pixels) -> Pixels:
    return np.where(mask > 0, _backdrop(rng, *picture.shape[::-1]), picture)


def cover(picture: Pixels, rng: Generator) -> Pixels:
    """A visitor, a hand or a post, which reaches in from one side."""
    turns = int(rng.choice([0, 0, 0, 1, 2, 3]))
    mask = np.ascontiguousarray(np.rot90(np.zeros_like(picture), turns))
    height, width = mask.shape
    for _ in range(rng.integers(1, 3)):
        reach = min(rng.uniform(0.25, 1.15), 1)
        wide = min(rng.uniform(0.04, 0.36) / reach, 1) * width
        left, top = int(rng.uniform(-0.1, 1) * (width - wide)), int((1 - reach) * height)
        if rng.random() < 0.5:
            mask[top:, max(left, 0) : left + int(wide)] = 255
        else:
            axes = int(wide / 2), height - top
            cv2.ellipse(mask, (left + axes[0], height), axes, 0, 0, 360, (255,), -1)
    return _covered(picture, rng, np.rot90(mask, -turns))


def patch(picture: Pixels, rng: Generator) -> Pixels:
    """A sticker, a lamp or a sculpture in front, which touches no side."""
    mask, size = np.zeros_like(picture), rng.uniform(0.1, 0.6) * rng.uniform(0.85, 1.1, 2)
    first = (rng.uniform(0.15, 0.85, 2) * (1 - size) * picture.shape).astype(int)
    last = first + (size * picture.shape).astype(int)
    mask[first[0] : last[0], first[1] : last[1]] = 255
    return _covered(picture, rng, mask)


def hide(frame: Pixels, rng: Generator) -> Pixels:
    """Something in front of a frame's subject: from one side, or standing free near the middle."""
    if rng.random() < 0.55:
        return cover(frame, rng)
    mask, half = np.zeros_like(frame), rng.uniform(0.05, 0.25) * rng.uniform(0.85, 1.1, 2)
    middle = rng.uniform(0.3 + half.max() * 0.7, 0.7 - half.max() * 0.7, 2)
    (top, left), (bottom, right) = ((middle + np.array([-half, half])) * frame.shape).astype(int)
    mask[top:bottom, left:right] = 255
    return _covered(frame, rng, mask)


def bend(picture: Pixels, rng: Generator) -> Pixels:
    """Round a bottle or a pillar, or waving like a banner."""
    x, y = _from_the_middle(picture)
    if rng.random() < 0.5:
        waves = (e.noise(rng, picture.shape[1], picture.shape[0], 0.35) for _ in range(2))
        x, y = (at + rng.uniform(0.005, 0.03) * own for at, own in zip((x, y), waves, strict=True))
        return _remapped(picture, x, y)
    arc, half = rng.uniform(0.5, 1.1), picture.shape[1] / max(picture.shape)
    angle = np.arcsin(np.clip(x / half * np.sin(arc), -1, 1))
    return _remapped(picture, angle / arc * half, y + rng.uniform(-0.2, 0.2) * (1 - np.cos(angle)))


def wide_lens(frame: Pixels, rng: Generator) -> Pixels:
    """From a little barrel distortion to a fisheye's."""
    x, y = _from_the_middle(frame)
    field = rng.uniform(0.5, 1.55)
    angle = np.clip(np.hypot(x, y) * field, 1e-3, 1.5)
    stretch = np.tan(angle) / angle * rng.uniform(1 - 0.15 * field, 1)
    return _remapped(frame, x * stretch, y * stretch)


def shake(frame: Pixels, rng: Generator) -> Pixels:
    kernel, end = np.zeros((15, 15), np.float32), rng.integers(-6, 7, 2)
    cv2.line(kernel, (7 - end).tolist(), (7 + end).tolist(), (1,))
    return np.asarray(cv2.filter2D(frame, -1, kernel / kernel.sum()))


def defocus(frame: Pixels, rng: Generator) -> Pixels:
    return np.asarray(cv2.GaussianBlur(frame, (0, 0), rng.uniform(1.5, 4)))


def gloom(frame: Pixels, rng: Generator) -> Pixels:
    noise = rng.standard_normal(frame.shape, np.float32) * rng.uniform(1, 4)
    return _bytes(frame * rng.uniform(0.05, 0.35) + noise)


def mirror(frame: Pixels, rng: Generator) -> Pixels:
    return frame[:, ::-1].copy()


def _lay(frame: Pixels, picture: Pixels, share: float, angles: np.ndarray, at: np.ndarray) -> None:
    """The picture spans `share` of the frame, with its middle at `at`, in shares of the frame."""
    size, canvas = picture.shape[::-1], np.array(frame.shape[::-1])
    zoom = share * min(canvas / size)
    if zoom < 0.8:
        picture = _shrunk(picture, zoom / 0.8)
        size, zoom = picture.shape[::-1], 0.8
    shift = at * canvas / size - 0.5
    move = camera_move(size, zoom, angles[0], angles[1], angles[2], tuple(shift))
    cv2.warpPerspective(picture, move, tuple(canvas), frame, borderMode=cv2.BORDER_TRANSPARENT)


def _exposed(frame: Pixels, rng: Generator) -> Pixels:
    tones = 255 * np.linspace(0, 1, 256) ** (1.5 ** rng.uniform(-1, 1)) * rng.uniform(0.65, 1.1)
    soft = cv2.GaussianBlur(tones.astype(np.float32)[frame], (0, 0), rng.uniform(0.4, 1.3))
    return _bytes(soft + rng.standard_normal(frame.shape, np.float32) * rng.uniform(0.5, 5))


def careful_shot(picture: Pixels, rng: Generator) -> Pixels:
    """As an owner takes it for training: near, and from the front."""
    frame = _backdrop(rng, *SIZE, trained=True)
    angles = rng.uniform(-1, 1, 3) * (18, 10, 4)
    _lay(frame, picture, rng.uniform(0.75, 1.05), angles, rng.uniform(0.47, 0.53, 2))
    return _exposed(frame, rng)


def fair_shot(picture: Pixels, rng: Generator) -> Pixels:
    """From some way off and to one side, with nothing in the way."""
    frame = _backdrop(rng, *SIZE)
    angles = rng.uniform(-1, 1, 3) * (35, 18, 10)
    _lay(frame, picture, rng.uniform(0.5, 1), angles, rng.uniform(0.43, 0.57, 2))
    return _exposed(frame, rng)


def visitor_shot(picture: Pixels, rng: Generator, rich: bool) -> Pixels:
    """A `rich` picture is its own all over, so any part of it may be hidden or out of view."""
    mishaps: list[Change] = [glare, glare, shade, shade, reflection, bend, cover]
    mishaps += [cover, cover, patch] * rich
    for _ in range(rng.choice(3, p=(0.3, 0.62, 0.08))):
        picture = mishaps[rng.integers(len(mishaps))](picture, rng)
    size, share, kind = SIZE, rng.uniform(0.5, 1.05), rng.random()
    angles, at = rng.uniform(-1, 1, 3) * (40, 20, 12), rng.uniform(0.42, 0.58, 2)
    if kind < 0.07:  # far off, in a large frame
        size, share = (1920, 1080), rng.uniform(0.1, 0.3)
    elif kind < 0.14:
        share = rng.uniform(0.28, 0.5)
    elif kind < 0.18:
        angles[0] = rng.choice([-1, 1]) * rng.uniform(45, 68)
    elif kind < 0.22:
        angles[2] = rng.uniform(-180, 180)
    elif kind < 0.4 and rich:
        share = math.exp(rng.uniform(0.1, 1.9))
        at = 0.5 + rng.uniform(-0.4, 0.4, 2) * (share - 1)
        angles /= 2
    frame = _backdrop(rng, *size)
    _lay(frame, picture, share, angles, at)
    frame = _exposed(frame, rng)
    faults: list[Change] = [wide_lens, wide_lens, shake, defocus, gloom, mirror]
    if size == SIZE and rng.random() < 0.36:
        frame = faults[rng.integers(len(faults))](frame, rng)
    return frame


def spoiled(frame: Pixels, rng: Generator) -> Pixels:
    """A real photo as a worse one of the same view, so that little of it still matches."""
    size = np.array(frame.shape[::-1])
    part = (size * rng.uniform(0.55, 1.15, 2).clip(0, 1)).astype(int)
    left, top = (rng.random(2) * (size - part)).astype(int)
    frame = frame[top : top + part[1], left : left + part[0]]
    frame = _shrunk(frame, min(1, 640 / part.max()))
    changes: list[Change] = [
        lamplight,
        lamplight,
        shade,
        glare,
        reflection,
        cover,
        shake,
        defocus,
        gloom,
    ]
    for number in sorted(rng.permutation(len(changes))[: rng.integers(1, 5)]):
        frame = changes[number](frame, rng)
    return frame


def group_shot(pictures: Sequence[Pixels], rng: Generator) -> Pixels:
    """Two to four, side by side."""
    frame = _backdrop(rng, 960, 720)
    spots = rng.permutation([(0.26, 0.26), (0.74, 0.26), (0.26, 0.74), (0.74, 0.74)])
    for picture, at in zip(pictures, spots, strict=False):
        _lay(frame, picture, rng.uniform(0.36, 0.47), rng.uniform(-1, 1, 3) * (20, 8, 4), at)
    return _exposed(frame, rng)


def overlay(series: int) -> Change:
    """What a camera lays over every frame: a dashboard, a logo, a caption or a rim."""
    rng = np.random.default_rng([series, 3])
    kind, art = rng.integers(4), e.painting(rng, *SIZE)
    mask = np.zeros(art.shape, bool)
    if kind == 0:
        mask[int(rng.uniform(0.68, 0.88) * SIZE[1]) :] = True
    elif kind == 1:
        x, y = _from_the_middle(art)
        mask[:] = np.hypot(x, y) > rng.uniform(0.8, 1.05)
    else:
        width, height = (
            rng.integers(90, 200, 2).tolist() if kind == 2 else (600, int(rng.integers(40, 90)))
        )
        left, top = rng.choice([12, SIZE[0] - width - 12]), rng.choice([8, SIZE[1] - height - 8])
        box, dice = np.s_[top : top + height, left : left + width], e.Dice(rng, rng, 0)
        mask[box] = True
        if kind == 3 or rng.random() < 0.5:
            e.panel(art[box], dice)
            e.paragraph(art[box], dice)

    def lay_over(frame: Pixels, rng: Generator) -> Pixels:
        return np.where(mask, art, cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA))

    return lay_over
