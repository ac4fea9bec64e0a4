"""`placeprint inspect`"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import numpy as np

from placeprint.commands.options import PATH, json_option
from placeprint.model import Model
from placeprint.model_file import FORMAT
from placeprint.recognizer import Recognizer
from placeprint.terminal import counted, kilobytes, say, say_json, say_table


@click.command()
@click.argument("model", type=PATH)
@json_option
def inspect(model: Path, as_json: bool) -> None:
    """List a model's places, the size of each part, and its settings."""
    loaded, size = Recognizer(model).model, model.stat().st_size
    columns = zip(
        loaded.places,
        loaded.keypoint_counts(),
        np.diff(loaded.arrays.place_photos).tolist(),
        loaded.quality,
        loaded.info,
        strict=True,
    )
    places: list[dict[str, Any]] = [
        dict(zip(("name", "keypoints", "views", "quality", "info"), row, strict=True))
        for row in columns
    ]
    settings = asdict(loaded.settings)
    if as_json:
        parts = part_sizes(loaded, size)
        say_json(
            {
                "format": FORMAT,
                "bytes": size,
                "parts": parts,
                "settings": settings,
                "places": places,
            }
        )
        return
    say(f"{model}: format {FORMAT}, {counted(len(places), 'place')}")
    say()
    rows = (
        (p["name"], p["info"].get("title", ""), p["keypoints"], p["views"], p["quality"])
        for p in places
    )
    say_table(("Place", "Title", "Keypoints", "Views", "Quality"), rows, text_columns=2)
    say()
    say_sizes(loaded, size)
    say()
    plain_settings = ((name, value) for name, value in settings.items() if "curve" not in name)
    say_table(("Setting", "Value"), plain_settings)


def part_sizes(model: Model, size: int) -> dict[str, int]:
    parts = model.arrays.part_sizes()
    return parts | {"names and settings": size - sum(parts.values())}


def say_sizes(model: Model, size: int) -> None:
    rows = [*part_sizes(model, size).items(), ("total", size)]
    say_table(("Part", "Size"), ((part, kilobytes(count)) for part, count in rows))
