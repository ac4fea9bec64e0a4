"""Films of strangers and of known places, against the stills that they were made from."""

import itertools
import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

import placeprint
from placeprint.pictures.frames import Pixels, as_frame
from placeprint_bench.accuracy import percent
from placeprint_bench.films import swaying
from placeprint_bench.scorer.trials import Shown, Trial

_RATE, _SIDE = 30, 640
_STRANGER_SECONDS, _KNOWN_SECONDS = 2, 0.5


class Film(NamedTuple):
    trial: Trial
    shown: Shown
    still: str | None
    """The name that the photo itself gets."""
    confidence: float
    first: str | None
    """The first name that its film gets."""
    slow: str | None
    """The same from a camera that gives two frames a second."""


def films_of(
    trial: Trial, scorer: bytes, frames: Sequence[Shown], seconds: float = 0
) -> list[Film]:
    """Unless `seconds` are given, a stranger is filmed for two and a known place for a half."""
    with tempfile.TemporaryDirectory() as scratch:
        (model := Path(scratch, "model.places")).write_bytes(trial.model(scorer=scorer))
        recognizer = placeprint.Recognizer(model, math.inf)
    films = []
    for seed, shown in enumerate(frames):
        photo = _read(shown.path)
        length = seconds or (_KNOWN_SECONDS if shown.places else _STRANGER_SECONDS)
        names = (
            _first_name(recognizer, swaying(photo, round(length * _RATE), seed), step)
            for step in (1, _RATE // 2)
        )
        still = recognizer.recognize(photo)
        films.append(Film(trial, shown, still.place, still.confidence, *names))
    return films


def _first_name(recognizer: placeprint.Recognizer, film: Iterator[Pixels], step: int) -> str | None:
    watcher, frames = (
        placeprint.Watcher(recognizer),
        itertools.islice(enumerate(film), 0, None, step),
    )
    return next(filter(None, (watcher.see(frame, n / _RATE).place for n, frame in frames)), None)


def _read(path: str) -> Pixels:
    pixels = as_frame(path, _SIDE).pixels
    zoom = min(_SIDE / max(pixels.shape[:2]), 1)
    return np.asarray(
        cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.uint8
    )


def is_wrong(film: Film, name: str | None) -> bool:
    return name is not None and name not in (*film.shown.places, *film.shown.overlapping)


def silent_strangers(films: Sequence[Film]) -> list[Film]:
    """Those whose still gets no name."""
    return [film for film in films if not film.shown.places and film.still is None]


def film_rows(films: Sequence[Film], minutes: Sequence[Film]) -> Iterator[tuple[str, str]]:
    def wrong(some: Sequence[Film]) -> str:
        count = sum(is_wrong(film, film.first) for film in some)
        return f"{count} of {len(some)} ({percent(count, len(some))})"

    strangers = [film for film in films if not film.shown.places]
    known = [film for film in films if film.shown.places]
    stills = sum(is_wrong(film, film.still) for film in strangers)
    yield "Strangers named: stills; films", f"{stills}; {wrong(strangers)}"
    yield "Films named, of the strangers whose still is not", wrong(silent_strangers(films))
    slow = [film._replace(first=film.slow) for film in silent_strangers(films)]
    yield "The same at two frames a second", wrong(slow)
    length = len(strangers) * _STRANGER_SECONDS / 60
    rate = sum(is_wrong(film, film.first) for film in strangers) / length
    yield "False names in a minute of changing strangers", f"{rate:.2f}"
    yield "Named in a whole minute, of the likeliest whose still is not", wrong(minutes)
    right = (
        sum(film.still in film.shown.places for film in known),
        sum(film.first in film.shown.places for film in known),
    )
    yield (
        "Known places named: stills; within half a second",
        f"{right[0]}; {right[1]} of {len(known)}",
    )
    stills = sum(is_wrong(film, film.still) for film in known)
    yield "Known places given a wrong name: stills; films", f"{stills}; {wrong(known)}"
