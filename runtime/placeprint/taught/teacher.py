"""Teaching and forgetting places: the engine's calls, and the file that keeps what they make."""

import functools
import itertools
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from placeprint import _core
from placeprint.errors import ImageError, OptionError
from placeprint.model import Model
from placeprint.pictures.frames import Frame, Picture, PixelFormat, as_frame
from placeprint.result import Learned
from placeprint.taught.cache import LEAST_PHOTOS, Cache
from placeprint.taught.file import Stamp, TaughtFile

Photo = tuple[Frame, bytes]
"""A picture and its file's name, which is empty if it came from no file."""


class Teacher:
    """A trained model with its taught places. One thread uses it at a time."""

    def __init__(self, trained: Model, path: str | os.PathLike[str]) -> None:
        self._trained = trained
        self._file = TaughtFile(path)
        self._state: tuple[Model, Stamp | None] = trained, None
        """The model, and the file's stamp when it was made. They only ever change together."""
        self._cache = Cache(self._file.path)
        cached = trained.with_core(self._cache.load(trained.core))
        self._catch_up(cached.core)
        taught = self.model.taught()
        forgotten = any(count > taught.get(name, 0) for name, count in cached.taught().items())
        if forgotten or _core.uncached_photos(self.model.core) >= LEAST_PHOTOS:
            self._renew_cache()

    @property
    def model(self) -> Model:
        return self._state[0]

    def teach(self, name: str, photos: list[Photo], info: Mapping[str, Any] | None) -> Learned:
        text = None if info is None else as_json(info)
        frames, photo_names = zip(*photos, strict=True)
        stamp = None
        with self._file.writing():
            while stamp is None:  # again, if another has written first
                self._catch_up()
                name = self._spelled(name)
                try:
                    found = _core.teach(self.model.core, name, text, frames, photo_names)
                except ValueError as error:
                    raise OptionError(f"{name[:60]!r} cannot be taught: {error.args[0]}.") from None
                core, place, quality, plain, alike, twins, offset, lesson, header = found
                stamp = self._file.write(self._state[1], offset, [lesson], header)
        self._state = self._trained.with_core(core), stamp
        names = self.model.places
        return Learned(
            names[place],
            _core.taught_photos(core, place),
            int(quality),
            plain,
            [names[other] for other in alike],
            [names[other] for other in twins],
        )

    def forget(self, name: str) -> None:
        written = None
        with self._file.writing():
            while written is None:
                self._catch_up()
                name = self._spelled(name)
                if name not in self.model.taught():
                    raise OptionError(
                        f"Nothing was taught under the name {name[:60]!r} in {self._file.path}. "
                        "`placeprint inspect` lists what was."
                    )
                written = self._write_without(name)
        self._catch_up()
        self._renew_cache()

    def _write_without(self, name: str) -> Stamp | None:
        if not (rest := self._file.read(functools.partial(_core.forget, name))):
            return None
        start = _core.TAUGHT_HEADER
        return self._file.write(
            self._state[1], start, [memoryview(rest)[start:]], bytes(rest[:start])
        )

    def _renew_cache(self) -> None:
        if sum(self.model.taught().values()) >= LEAST_PHOTOS:
            self._cache.save(self.model.core)
        else:
            self._cache.delete()  # it may hold what was forgotten

    def _catch_up(self, start: _core.Model | None = None) -> None:
        """Takes in what other programs have taught or forgotten meanwhile."""
        if (stamp := self._file.stamp()) != self._state[1]:
            core = self._file.read(functools.partial(_core.with_taught, start or self.model.core))
            self._state = self._trained if core is None else self._trained.with_core(core), stamp

    def _spelled(self, name: str) -> str:
        """As the model spells it, if it has the name."""
        check_name(name)
        place = self.model.number_of(name)
        return name if place is None else self.model.places[place]


def check_name(name: str) -> None:
    """Refuses a name that is not text. The engine checks the rest."""
    if not isinstance(name, str) or any("\ud800" <= letter <= "\udfff" for letter in name):
        raise OptionError(f"The name is {name!r}. Give a place's name as text.")


def frames_of(
    photos: "Picture | Iterable[Picture]", format: PixelFormat, size: tuple[int, int] | None
) -> list[Photo]:
    """One picture, or several. Each is copied, since a camera may reuse its buffer."""
    single = isinstance(photos, str | bytes | bytearray | memoryview) or hasattr(photos, "read")
    single |= isinstance(photos, np.ndarray) and photos.ndim < 4
    pictures: Iterable[Any] = [photos] if single or not isinstance(photos, Iterable) else photos
    most = _core.MAX_TAUGHT_PHOTOS
    too_many = OptionError(f"Teach at most {most} photos at a time.")
    if isinstance(pictures, list | tuple) and len(pictures) > most:
        raise too_many
    frames = []
    for picture in itertools.islice(pictures, most + 1):
        pixels, full = as_frame(picture, _core.LESSON_SIDE, format, size)
        name = os.fsencode(Path(picture).name) if isinstance(picture, str | os.PathLike) else b""
        frames.append((Frame(pixels.copy(), full), name))
    if len(frames) > most:
        raise too_many
    if not frames:
        raise ImageError("There is no photo to teach from. Give one or more.")
    return frames


def as_json(info: Mapping[str, Any]) -> str:
    try:
        return json.dumps({**info}, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as error:
        raise OptionError(
            f"The info cannot be stored ({error}). Give a dict of text, numbers, lists and dicts."
        ) from None
