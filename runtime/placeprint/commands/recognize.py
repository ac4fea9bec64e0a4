"""`placeprint recognize`"""

from collections.abc import Iterator
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
    file_budget_option,
    focal_option,
    json_option,
    min_confidence_option,
    model_or_stock,
    narrow,
    narrowing_options,
    taught_option,
)
from placeprint.errors import ImageError
from placeprint.pictures.folders import photos_in
from placeprint.recognizer import Recognizer
from placeprint.result import Result
from placeprint.terminal import say, say_json, warn


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@file_budget_option
@min_confidence_option
@narrowing_options
@taught_option
@focal_option
@click.option(
    "--draw",
    type=PATH,
    metavar="FOLDER",
    help="Save each photo here with its inliers, outlines, spots and name.",
)
@json_option
def recognize(
    model: Path,
    photos: tuple[str, ...],
    budget_ms: float,
    min_confidence: float | None,
    only: tuple[str, ...],
    near: str | None,
    radius_m: float | None,
    taught: Path | None,
    focal: float | None,
    draw: Path | None,
    as_json: bool,
) -> None:
    """Name the place in each photo or folder of photos, or say why not."""
    recognizer = Recognizer(
        **model_or_stock(model, taught),
        budget_ms=budget_ms,
        min_confidence=min_confidence,
        camera=focal,
        precise=True,
    )
    narrow(recognizer, only, near, radius_m)
    failed = False
    for source, error in list(_expand(photos)):
        try:
            if error is not None:
                raise error
            result = recognizer.recognize(source)
        except ImageError as problem:
            failed = True
            warn(problem)
            if as_json:
                say_json({"source": source, "error": str(problem)})
            continue
        if as_json:
            say_json({"source": source, **result.to_dict()})
        else:
            say(f"{source}: {in_words(result)}")
        if draw is not None:
            from placeprint.commands.drawing import save_drawing

            save_drawing(Path(source), result, draw)
    if failed:
        raise SystemExit(1)


def in_words(result: Result) -> str:
    if result.place is not None:
        away = f", {result.pose.distance:.2f} m away" if result.pose else ""
        others = "".join(f" and {match.place}" for match in result.matches[1:])
        return f"{result.place} (confidence {result.confidence:.2f}{away}){others}"
    if result.reason == "ambiguous":
        return f"no place (ambiguous: {' or '.join(c.place for c in result.candidates[:2])})"
    return f"no place ({result.reason})"


def _expand(arguments: tuple[str, ...]) -> Iterator[tuple[str, ImageError | None]]:
    for argument in arguments:
        try:
            found = (
                photos_in(Path(argument)) if argument and Path(argument).is_dir() else [argument]
            )
            yield from ((str(source), None) for source in found)
        except ImageError as error:
            yield argument, error
