"""Saying where to look: a caller's `only` and `near`, checked and made ready for the engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from placeprint.errors import OptionError
from placeprint.model import Model

RADIUS_M = 1000.0

Location: TypeAlias = tuple[float, float]
"""Latitude and longitude, in degrees north and east."""


class Scope(NamedTuple):
    """As the engine takes it."""

    only: NDArray[np.int32] | None = None
    vicinity: tuple[float, float, float] | None = None
    no_rivals: bool = False
    """The places that are left out are not even looked at, as if the model lacked them."""


EVERYWHERE = Scope()


@dataclass(frozen=True)
class Narrowing:
    """By name, so that it outlasts teaching and forgetting, which renumber the places."""

    only: tuple[str, ...] | None = None
    near: Location | None = None
    radius_m: float = RADIUS_M

    def updated(
        self, model: Model, only: Iterable[str] | None, near: object, radius_m: object
    ) -> "Narrowing":
        """With whichever of these are not None."""
        if only is None and near is None and radius_m is None:
            return self
        near = self.near if near is None else near
        if near is None and radius_m is not None:
            raise OptionError("There is a radius, but no location to be near. Give both.")
        radius_m = self.radius_m if radius_m is None else radius_m
        if not (isinstance(radius_m, Real) and float(radius_m) >= 0):
            raise OptionError(f"The radius is {radius_m!r}. Give metres, 0 or more.")
        return Narrowing(
            self.only if only is None else _known_names(model, only),
            None if near is None else checked_location(near),
            float(radius_m),
        )

    def scope(self, model: Model) -> Scope:
        if self.only is None and self.near is None:
            return EVERYWHERE
        numbers = [n for name in self.only or () if (n := model.number_of(name)) is not None]
        return Scope(
            None if self.only is None else np.array(numbers, np.int32),
            None if self.near is None else (*self.near, self.radius_m),
        )


def as_location(value: object) -> Location | None:
    """None unless it is a latitude and a longitude."""
    pair = value.tolist() if isinstance(value, np.ndarray) else value
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        return None
    if not all(isinstance(degrees, Real) and not isinstance(degrees, bool) for degrees in pair):
        return None
    on_earth = abs(pair[0]) <= 90 and abs(pair[1]) <= 180
    return (float(pair[0]), float(pair[1])) if on_earth else None


def checked_location(value: object) -> Location:
    if (location := as_location(value)) is None:
        raise OptionError(
            f"The location is {value!r}. Give a latitude from -90 to 90 and then a longitude from "
            "-180 to 180, in degrees, such as 59.3293 and 18.0686."
        )
    return location


def number_in(model: Model, name: object) -> int:
    if not isinstance(name, str) or (number := model.number_of(name)) is None:
        raise OptionError(f"No place is named {name!r}. `placeprint inspect` lists the names.")
    return number


def _known_names(model: Model, only: Iterable[str]) -> tuple[str, ...]:
    names = (only,) if isinstance(only, str) or not isinstance(only, Iterable) else tuple(only)
    return tuple(model.places[number_in(model, name)] for name in names)
