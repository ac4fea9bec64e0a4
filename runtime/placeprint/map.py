"""A map that grows as the camera moves, and tells where the camera has been before."""

import contextlib
import functools
import json
import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.errors import OptionError
from placeprint.model import STOCK, Model, read_model
from placeprint.pictures.frames import Frame, Picture, PixelFormat, as_frame
from placeprint.recognizer import checked_budget, checked_confidence
from placeprint.watcher import check_seconds

if TYPE_CHECKING:
    from placeprint.taught.map_file import MapFile

Outcome = TypeVar("Outcome")
_MAGIC = b"PPKEYMAP"
_ALL = 2**31 - 1
"""Over any keyframe's number."""


@dataclass(frozen=True)
class Loop:
    """An earlier keyframe that a frame shows again."""

    keyframe: int
    confidence: float
    points: NDArray[np.float64] = field(compare=False, repr=False)
    """(n, 2), in the frame's pixels."""
    keyframe_points: NDArray[np.float64] = field(compare=False, repr=False)
    """(n, 2): the points that match those, in the keyframe's pixels."""
    place: str | None = None
    """The name of this keyframe, or of another that the frame shows."""
    info: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        pairs = {"points": self.points.tolist(), "keyframe_points": self.keyframe_points.tolist()}
        return vars(self) | pairs


@dataclass(frozen=True)
class MapSighting:
    seconds: float
    keyframe: int | None
    """The number that the frame was added under, if it was."""
    loop: Loop | None
    place: str | None
    """The name of a keyframe that the frame shows, however recent."""
    info: dict[str, Any]


def is_map(path: str | os.PathLike[str]) -> bool:
    """Whether it is a file that starts as a map does."""
    with contextlib.suppress(OSError):  # whoever opens it next tells why it cannot be read
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(len(_MAGIC)) == _MAGIC
    return False


class Map:
    """Keyframes, and the loops back to them. It follows one camera. Threads take turns."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        budget_ms: float | None = None,
        min_confidence: float | None = None,
        *,
        max_keyframes: int | None = None,
    ) -> None:
        """Load the file, or make it. With no path, the map stays in memory.

        Past `max_keyframes`, the most redundant keyframes go.
        """
        if not isinstance(path, str | os.PathLike | None):
            raise OptionError(f"The map's path is {path!r}. Give that of a file, or None.")
        most = _core.MAX_KEYFRAMES
        limit = most if max_keyframes is None else max_keyframes
        if not (isinstance(limit, Integral) and 1 <= limit <= most):
            raise OptionError(f"The limit is {limit!r}. Give from 1 to {most:,} keyframes.")
        stock = self.stock().core
        self.budget_ms: float = checked_budget(budget_ms, stock.defaults[0])
        self.min_confidence: float = checked_confidence(min_confidence, stock.defaults[1])
        self._lock: threading.Lock = threading.Lock()
        self._kept: MapFile | _InMemory
        if path is None:
            self._kept = _InMemory(_core.Map(stock, int(limit)))
        else:
            from placeprint.taught import map_file

            self._kept = map_file.MapFile(path, lambda: _core.Map(stock, int(limit)))

    @staticmethod
    @functools.cache
    def stock() -> Model:
        """The stock vocabulary, which a new map starts from."""
        return read_model(STOCK)

    @property
    def keyframes(self) -> list[int]:
        """Their numbers, in the order in which they were added."""
        with self._lock:
            return self._kept.core.keyframes()

    @property
    def names(self) -> dict[int, str]:
        """Of the keyframes that have one."""
        with self._lock:
            core = self._kept.core
            return {number: own[0] for number in core.keyframes() if (own := core.named(number))}

    def see(
        self,
        image: Picture,
        seconds: float,
        *,
        add: bool = True,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
    ) -> MapSighting:
        """Take the camera's next frame, and with `add` keep it if the view has moved on.

        If the seconds go back, another walk has begun.
        """
        check_seconds(seconds)
        frame = _frame_of(image, format, size)

        def look() -> MapSighting:
            found = self._kept.core.see(*frame, *self._limits(), float(seconds), bool(add))
            return self._sighting(seconds, *found)

        def again(seen: MapSighting) -> MapSighting:
            return (
                seen
                if seen.keyframe is None
                else replace(seen, keyframe=self._kept.core.add(*frame))
            )

        with self._lock:
            return self._kept.change(look, again) if add else look()

    def add(
        self,
        image: Picture,
        *,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
    ) -> int:
        """Make the frame a keyframe, and return its number. It is on the disk by then."""
        frame = _frame_of(image, format, size)
        with self._lock:
            return self._kept.change(lambda: self._kept.core.add(*frame))

    def query(
        self,
        image: Picture,
        *,
        before: int | None = None,
        format: PixelFormat = "rgb",
        size: tuple[int, int] | None = None,
    ) -> Loop | None:
        """The keyframe that one frame shows, among all or among those under the number `before`."""
        before = _ALL if before is None else _number(before)
        frame = _frame_of(image, format, size)
        with self._lock:
            return self._sighting(0, *self._kept.core.query(*frame, *self._limits(), before)).loop

    def name(self, keyframe: int, name: str | None, info: Mapping[str, Any] | None = None) -> None:
        """Make a keyframe answer as a place, and keep it past any limit. None undoes that."""
        from placeprint.taught.teacher import as_json, check_name

        number, text = _number(keyframe), None if info is None else as_json(info)
        if name is not None:
            check_name(name)

        def rename() -> None:
            try:
                self._kept.core.set_name(number, name, text)
            except ValueError as error:
                raise OptionError(
                    f"Keyframe {keyframe} cannot be named: {error.args[0]}."
                ) from None

        with self._lock:
            self._kept.change(rename)

    def _limits(self) -> tuple[float, float]:
        return checked_budget(self.budget_ms, 0), checked_confidence(self.min_confidence, 1)

    def _sighting(self, seconds: float, added: int, looped: Any, named: int) -> MapSighting:
        place, text = self._kept.core.named(named) or (None, "{}")
        loop = looped and replace(Loop(*looped), place=place, info=json.loads(text))
        return MapSighting(seconds, added if added >= 0 else None, loop, place, json.loads(text))


@dataclass(frozen=True)
class _InMemory:
    core: _core.Map

    def change(self, first: Callable[[], Outcome], again: object = None) -> Outcome:
        return first()


def _frame_of(image: Picture, format: PixelFormat, size: tuple[int, int] | None) -> Frame:
    return as_frame(image, _core.LESSON_SIDE, format, size)


def _number(keyframe: int) -> int:
    if not isinstance(keyframe, Integral):
        raise OptionError(f"The keyframe is {keyframe!r}. Give its number.")
    return max(-1, min(int(keyframe), _ALL))
