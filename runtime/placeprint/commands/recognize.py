"""`placeprint recognize`"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from placeprint.commands.options import FileBudget, Json, MinConfidence, ModelArgument
from placeprint.errors import ImageError
from placeprint.folders import photos_in
from placeprint.recognizer import Recognizer
from placeprint.result import Result
from placeprint.terminal import say, say_json, warn


def recognize(
    model: ModelArgument,
    photos: Annotated[
        list[str], typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.")
    ],
    budget_ms: FileBudget = None,
    min_confidence: MinConfidence = None,
    draw: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Save each photo here with its inliers, outline and name."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Name the place in each photo, or say why not."""
    recognizer = Recognizer(model, math.inf if budget_ms is None else budget_ms, min_confidence)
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
            from placeprint.drawing import save_drawing

            save_drawing(Path(source), result, draw)
    if failed:
        raise typer.Exit(1)


def in_words(result: Result) -> str:
    if result.place is not None:
        return f"{result.place} (confidence {result.confidence:.2f})"
    if result.reason == "ambiguous":
        return f"no place (ambiguous: {' or '.join(c.place for c in result.candidates[:2])})"
    return f"no place ({result.reason})"


def _expand(arguments: list[str]) -> Iterator[tuple[str, ImageError | None]]:
    for argument in arguments:
        try:
            found = (
                photos_in(Path(argument)) if argument and Path(argument).is_dir() else [argument]
            )
            yield from ((str(source), None) for source in found)
        except ImageError as error:
            yield argument, error
