"""Options that several commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import click

from placeprint.errors import ModelError, OptionError
from placeprint.model import is_model
from placeprint.recognizer import TAUGHT_SUFFIX, Recognizer

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(readable=False, path_type=Path)
"""Unchecked, so that the code that uses a path can say what is wrong with it."""

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
min_confidence_option = click.option(
    "--min-confidence",
    type=float,
    metavar="C",
    help="Name a place only from this confidence, 0 to 1. [default: 0.9]",
)
file_budget_option = click.option(
    "--budget-ms",
    type=float,
    metavar="MS",
    default=float("inf"),
    help="A deadline for each photo. Without one, answers always repeat.",
)
live_budget_option = click.option(
    "--budget-ms",
    type=float,
    metavar="MS",
    help="A deadline for each frame, or inf. [default: the model's]",
)
focal_option = click.option(
    "--focal",
    type=float,
    metavar="PIXELS",
    help="The camera's focal length, for the pose of a place that has a width.",
)


class Files(TypedDict):
    """A `Recognizer`'s arguments of these names."""

    model: Path | None
    taught: Path | None


def _existing(path: Path | None) -> Path | None:
    if path is not None and not os.path.lexists(path):
        raise ModelError(f"{path}: is not there. Check the path, or teach a place first.")
    return path


_taught_option = functools.partial(
    click.option,
    "--taught",
    type=PATH,
    metavar="FILE",
    help="The file of taught places. [default: MODEL.own]",
)
new_taught_option = _taught_option()
taught_option = _taught_option(callback=lambda context, option, path: _existing(path))


def model_or_stock(model: Path, taught: Path | None, new: bool = False) -> Files:
    """A file of taught places may be given as MODEL. The stock vocabulary is then the model."""
    if model.suffix != TAUGHT_SUFFIX or (model.is_file() and is_model(model)):
        return {"model": model, "taught": taught}
    if taught is not None:
        raise OptionError(f"{model}: is a file of taught places already. Leave out --taught.")
    return {"model": None, "taught": model if new else _existing(model)}


def narrowing_options(command: Command) -> Command:
    """Their values go to `narrow`."""
    only = click.option(
        "--only", multiple=True, metavar="NAME", help="Name only this place. Repeat it for more."
    )
    near = click.option(
        "--near", metavar="LAT,LON", help="Name no place whose location is far from here."
    )
    radius = click.option(
        "--radius-m", type=float, metavar="METRES", help="How far is near. [default: 1000]"
    )
    return only(near(radius(command)))


def narrow(
    recognizer: Recognizer, only: tuple[str, ...], near: str | None, radius_m: float | None
) -> None:
    location = None
    if near is not None:
        try:
            latitude, longitude = map(float, near.split(","))
        except ValueError:
            raise OptionError(
                f'The location "{near}" is not understood. Write it like 59.3293,18.0686.'
            ) from None
        location = latitude, longitude
    recognizer.narrow(only or None, location, radius_m)
