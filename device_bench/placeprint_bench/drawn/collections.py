"""Small collections of drawn places, each with photos of them and of their look-alikes."""

import itertools
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from placeprint.pictures.frames import Pixels
from placeprint_bench import town
from placeprint_bench.drawn import series, shots
from placeprint_bench.drawn.corridor import Corridor

LOOK_ALIKES, PATHS = 210, 16
"""How many collections there are: ten or more of each kind of look-alike, and then the paths."""
_MEMBERS = 8
_FIRST_FACADE = 100_000
"""The demo, the tests and the measure of scale use the town's façades below this one."""


@dataclass
class Collection:
    training: dict[str, list[Pixels]] = field(default_factory=dict)
    frames: list[tuple[Pixels, list[str]]] = field(default_factory=list)
    """Each with the places that it shows. A stranger's has none."""


def is_rich(name: str) -> bool:
    """Whether a kind, or a place of that kind, is its own all over, so that any part will do."""
    return name.startswith(("painting", "page"))


def draw_collection(number: int) -> tuple[str, Collection]:
    """Its kind, and the collection. Numbers take the kinds in turn."""
    kinds = [*series.KINDS, "numbered-sign", "painting", "town", "town", "overlay", "overlay"]
    kind, rng = kinds[number % len(kinds)], np.random.default_rng([number, 4])
    if number >= LOOK_ALIKES:
        return "path", _path(number, rng)
    if kind == "town":
        return kind, _town(number, rng)
    return kind, _overlaid(number, rng) if kind == "overlay" else _exhibits(kind, number, rng)


def _training_photos(picture: Pixels, rng: Generator, clean: bool) -> list[Pixels]:
    return (
        [picture]
        if clean
        else [shots.careful_shot(picture, rng) for _ in range(rng.integers(1, 4))]
    )


def _exhibits(kind: str, number: int, rng: Generator) -> Collection:
    """Two series of one kind, of which some members are places, and a few unrelated paintings.

    Strangers are mostly shot fairly. One that is blurred or bent looks like any real place in a
    poor frame, and real places seldom have a look-alike, so many such would make the scorer timid.
    """
    collection, pictures = Collection(), {}
    few = rng.random() < 0.15
    wanted = [(kind, int(rng.choice([1, 1, 2, 2, 3, 4, 5]))) for _ in range(1 if few else 2)]
    for own, count in [*wanted, ("painting", 0 if few else int(rng.integers(4)))]:
        seed, clean, rich = int(rng.integers(1 << 40)), rng.random() < 0.65, is_rich(own)
        for member in range(min(count + 3, _MEMBERS) if own == kind else count):
            picture, name = series.draw(own, seed, member), f"{own}-{seed}-{member}"
            if member < count:
                pictures[name] = picture
                collection.training[name] = _training_photos(picture, rng, clean)
            known = member < count
            frames = [shots.fair_shot(picture, rng) for _ in range(3 if known else 4)]
            for _ in range(3 + 3 * (count == 1) if known else 1):
                frames.append(shots.visitor_shot(picture, rng, rich))
            collection.frames += [(frame, [name] * known) for frame in frames]
    names = list(pictures)
    for _ in range(2 * (len(names) > 1)):
        together = rng.permutation(names)[: rng.integers(2, 5)].tolist()
        frame = shots.group_shot([pictures[name] for name in together], rng)
        collection.frames.append((frame, together))
    if rng.random() < 0.15:  # a true copy, which no frame tells from the first
        picture = pictures[names[0]]
        collection.training["copy"] = _training_photos(picture, rng, rng.random() < 0.5)
        for _ in range(4):
            collection.frames.append((shots.fair_shot(picture, rng), ["copy"]))
    return collection


def _grey(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def _town(number: int, rng: Generator) -> Collection:
    """Façades from one kit of windows and doors."""
    collection, count = Collection(), int(rng.choice([1, 1, 2, 3, 6, 12]))
    indexes = itertools.count(_FIRST_FACADE + 100 * number)
    for index in itertools.islice(indexes, count):
        collection.training[str(index)] = [_grey(town.facade(index))]
        for shot in range(max(2, 12 // count)):
            collection.frames.append((_grey(town.photograph(index, shot)), [str(index)]))
    for index in itertools.islice(indexes, 50):
        collection.frames.append((_grey(town.photograph(index, 0)), []))
    return collection


def _path(number: int, rng: Generator) -> Collection:
    """Stops along a corridor, each of which sees the next. Strangers are from a like corridor."""
    collection, stops, steps = Collection(), 10, 6
    clutter, frames, fisheye = rng.uniform(0.6, 3), int(rng.integers(110, 200)), number % 4 == 0

    def walk(corridor: int, lap: int, count: int) -> list[Pixels]:
        seen = Corridor(corridor, clutter=clutter).walk(frames, 10 * number + lap, fisheye=fisheye)
        return [frame for frame, _ in itertools.islice(seen, count)]

    seed = _FIRST_FACADE + 2 * number
    trained, by_day, by_night = (walk(seed, lap, stops * steps) for lap in range(3))
    for stop in range(stops):
        first = stop * steps
        collection.training[str(stop)] = trained[first + 1 : first + steps : 2]
        for step in range(first + 2, first + steps - 1):
            collection.frames.append((by_day[step], [str(stop)]))
            collection.frames.append((shots.lamplight(by_night[step], rng), [str(stop)]))
    for frame in walk(seed + 1, 3, 30):
        collection.frames.append((shots.lamplight(frame, rng) if rng.random() < 0.5 else frame, []))
    return collection


def _overlaid(number: int, rng: Generator) -> Collection:
    """Some places were photographed with an overlay, and most frames have it too."""
    collection, overlay = Collection(), shots.overlay(number)
    count, built = int(rng.integers(1, 7)), rng.random() < 0.5
    overlaid = rng.choice([1, 1, 2, count])
    for place in range(count + 8):
        index = _FIRST_FACADE + 100 * number + place
        picture = _grey(town.facade(index)) if built else series.draw("painting", number, place)
        if place < count:
            photo = picture if rng.random() < 0.5 else shots.careful_shot(picture, rng)
            collection.training[str(place)] = [overlay(photo, rng) if place < overlaid else photo]
        for _ in range(6 if place < count else 3):
            hard = place < count and rng.random() < 0.5
            frame = (
                shots.visitor_shot(picture, rng, False) if hard else shots.fair_shot(picture, rng)
            )
            frame = overlay(frame, rng) if rng.random() < 0.8 else frame
            if place < overlaid or place >= count:  # and as a print, seen from aside
                printed = shots.fair_shot(overlay(picture, rng), rng)
                frame = printed if rng.random() < 0.25 else frame
            collection.frames.append((frame, [str(place)] * (place < count)))
    return collection
