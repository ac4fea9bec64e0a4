"""A synthetic town: façades drawn from a seed, and photos of them. No real place is in it."""

from pathlib import Path
from typing import cast

import cv2
import numpy as np

from placeprint.atomic import write_atomically
from placeprint.pictures.frames import Pixels

WIDTH, HEIGHT = 640, 480
_KINDS = ("Bakery", "Library", "Theatre", "Hotel", "Museum", "Station", "Market",
          "School", "Gallery", "Arcade", "Bank", "Cinema")  # fmt: skip
_STREETS = ("Elm", "Harbour", "Mill", "North", "Old", "River", "Stone")

Colour = tuple[int, ...]


def place_name(index: int) -> str:
    """Distinct for every index."""
    lap = index // (len(_KINDS) * len(_STREETS))
    name = f"{_STREETS[index % len(_STREETS)]} {_KINDS[index % len(_KINDS)]}"
    return f"{name} {lap + 1}" if lap else name


def facade(index: int) -> Pixels:
    """(480, 640, 3) RGB, seen from straight ahead."""
    rng = np.random.default_rng([index, 0])
    wall, trim, glass = _colour(rng, 110, 220), _colour(rng, 170, 255), _colour(rng, 15, 80)
    picture = np.full((HEIGHT, WIDTH, 3), wall, np.uint8)
    for _ in range(260):  # weathered stones
        x, y, width, height, shade = rng.integers((0, 0, 8, 5, -34), (WIDTH, HEIGHT, 34, 16, 34))
        picture[y : y + height, x : x + width] = np.clip(np.add(wall, shade), 0, 255)

    floors, bays = int(rng.integers(2, 4)), int(rng.integers(4, 8))
    floor, bay = 290 // floors, WIDTH // bays
    size = int(bay * rng.uniform(0.36, 0.6)), int(floor * rng.uniform(0.45, 0.62))
    panes, arched = rng.integers(1, 4, 2).tolist(), bool(rng.random() < 0.5)
    for top in range(46, 46 + floors * floor, floor):
        cv2.rectangle(picture, (0, top - 6), (WIDTH, top - 1), trim, -1)
        for left in range(0, bays * bay, bay):
            corner = left + (bay - size[0]) // 2, top + floor - size[1] - 12
            if rng.random() < 0.25:
                _ornament(picture, (left + bay // 2, top + floor // 2), min(bay, floor) // 3, rng)
            else:
                _window(picture, corner, size, panes, arched, trim, glass, rng)
    for x in range(20, WIDTH, int(rng.integers(45, 90))):
        _ornament(picture, (x, 20), 14, rng)
    _shop_front(picture, place_name(index), glass, rng)
    return picture


def photograph(index: int, shot: int) -> Pixels:
    """A façade from somewhere in the street, with clutter, other light, blur and noise."""
    rng = np.random.default_rng([index, 1, shot])
    scene = np.full((HEIGHT, WIDTH, 3), np.add((150, 185, 220), rng.integers(-30, 30)), np.uint8)
    scene[int(HEIGHT * 0.8) :] = rng.integers(70, 110)
    for _ in range(60):
        x, y, width, height = rng.integers((0, 60, 8, 8), (WIDTH, HEIGHT, 70, 90))
        scene[y : y + height, x : x + width] = _colour(rng, 50, 200)

    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (WIDTH / 2, HEIGHT / 2)
    rotation, _ = cv2.Rodrigues(np.radians(rng.uniform(-1, 1, 3) * (15, 40, 8)))
    points = corners @ rotation[:, :2].T + (*rng.uniform(-70, 70, 2), rng.uniform(650, 1200))
    seen = 800 * points[:, :2] / points[:, 2:] + (WIDTH / 2, HEIGHT / 2)
    move = cv2.getPerspectiveTransform(
        (corners + corners[2]).astype(np.float32), seen.astype(np.float32)
    )
    cv2.warpPerspective(
        facade(index), move, (WIDTH, HEIGHT), scene, borderMode=cv2.BORDER_TRANSPARENT
    )

    for _ in range(rng.integers(1, 4)):  # trees in front
        x, y = rng.integers((0, 330), (WIDTH, 420)).tolist()
        cv2.line(scene, (x, y), (x, HEIGHT), (70, 50, 35), 8)
        for dx, dy, radius, green in rng.integers(
            (-40, -45, 6, 70), (40, 30, 18, 150), (28, 4)
        ).tolist():
            cv2.circle(
                scene, (x + dx, y + dy), radius, (green // 3, green, green // 3), -1, cv2.LINE_AA
            )
    tones = 255 * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.5) * rng.uniform(0.6, 1.1)
    lit = cv2.GaussianBlur(cv2.LUT(scene, tones.astype(np.float32)), (0, 0), rng.uniform(0.5, 1.6))
    noisy = lit + rng.integers(-6, 7, (HEIGHT, WIDTH, 1), np.int8)
    return cast(Pixels, np.clip(noisy, 0, 255).astype(np.uint8))


def save_photo(path: Path, pixels: Pixels) -> None:
    encoded = cv2.imencode(".jpg", pixels[:, :, ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88])[1]
    write_atomically(path, encoded.tobytes(), durable=False)


def write_town(
    folder: Path, places: int, views: int, strangers: int, tested: int | None = None
) -> None:
    """Write train/ with one picture of each place, test/ with new views, and unknown/.

    With `tested`, only that many places, evenly spread, get new views.
    """
    for index in range(places):
        name = place_name(index)
        save_photo(folder / "train" / name / "front.jpg", facade(index))
        if index % max(1, places // (tested or places)) == 0:
            for shot in range(views):
                save_photo(folder / "test" / name / f"view-{shot + 1}.jpg", photograph(index, shot))
    for number in range(strangers):
        save_photo(folder / "unknown" / f"stranger-{number + 1}.jpg", photograph(10**6 + number, 0))


def _colour(rng: np.random.Generator, low: int, high: int) -> Colour:
    return tuple(np.clip(rng.integers(low, high) + rng.integers(-30, 30, 3), 0, 255).tolist())


def _window(
    picture: Pixels,
    corner: tuple[int, int],
    size: tuple[int, int],
    panes: list[int],
    arched: bool,
    trim: Colour,
    glass: Colour,
    rng: np.random.Generator,
) -> None:
    (x, y), (width, height) = corner, size
    if arched:
        for colour, grow in (trim, 3), (glass, 0):
            axes = width // 2 + grow, width // 4 + grow
            cv2.ellipse(
                picture, (x + width // 2, y - 2), axes, 0, 180, 360, colour, -1, cv2.LINE_AA
            )
    picture[y : y + height, x : x + width] = glass
    across, down = (rng.random(2) * size).astype(int)  # a curtain or a blind
    picture[y : y + down, x : x + across] = _colour(rng, 80, 220)
    for column in range(panes[0] + 1):
        at = x + column * width // panes[0]
        cv2.line(picture, (at, y), (at, y + height), trim, 2)
    for row in range(panes[1] + 1):
        at = y + row * height // panes[1]
        cv2.line(picture, (x - 3, at), (x + width + 3, at), trim, 2)
    if rng.random() < 0.4:
        _ornament(picture, (x + int(rng.integers(width)), y + height), 9, rng)


def _ornament(
    picture: Pixels, centre: tuple[int, int], radius: int, rng: np.random.Generator
) -> None:
    for _ in range(2 + radius // 4):
        points = (centre + rng.integers(-radius, radius + 1, (4, 2))).astype(np.int32)
        if rng.random() < 0.35:
            cv2.circle(
                picture,
                points[0].tolist(),
                int(rng.integers(2, 3 + radius // 3)),
                _colour(rng, 20, 240),
                -1,
                cv2.LINE_AA,
            )
        else:
            cv2.fillPoly(picture, [points], _colour(rng, 20, 240), cv2.LINE_AA)


def _shop_front(picture: Pixels, name: str, glass: Colour, rng: np.random.Generator) -> None:
    left = 8
    while left < WIDTH - 50:
        width = int(rng.integers(50, 130))
        picture[int(rng.integers(385, 405)) : int(rng.integers(455, 480)), left : left + width] = (
            glass
        )
        for _ in range(width // 30):
            _ornament(
                picture,
                (left + int(rng.integers(12, width - 12)), int(rng.integers(415, 450))),
                13,
                rng,
            )
        left += width + int(rng.integers(10, 36))
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.6, 0.85)
    (width, height), _ = cv2.getTextSize(name.upper(), font, scale, 2)
    x = int(rng.integers(16, WIDTH - width - 16))
    picture[342:378, x - 10 : x + width + 10] = _colour(rng, 20, 90)
    cv2.putText(
        picture,
        name.upper(),
        (x, 360 + height // 2),
        font,
        scale,
        _colour(rng, 200, 255),
        2,
        cv2.LINE_AA,
    )
