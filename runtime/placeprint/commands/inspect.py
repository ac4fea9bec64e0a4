"""`placeprint inspect`"""

from pathlib import Path
from typing import Any

import click

from placeprint.commands.options import PATH, json_option, model_or_stock, taught_option
from placeprint.map import Map, is_map
from placeprint.recognizer import Recognizer
from placeprint.terminal import counted, kilobytes, say, say_json, say_table


@click.command()
@click.argument("model", type=PATH)
@taught_option
@json_option
def inspect(model: Path, taught: Path | None, as_json: bool) -> None:
    """List a model's places, the size of each part, and its settings.

    MODEL may also be a map.
    """
    if is_map(model):
        return _inspect_map(model, as_json)
    recognizer = Recognizer(**model_or_stock(model, taught))
    loaded = recognizer.model
    learned: list[dict[str, Any]] = [
        {"name": name, "photos": photos, "info": recognizer.info(name)}
        for name, photos in recognizer.taught.items()
    ]
    manifest = loaded.manifest
    columns = zip(
        loaded.places, *loaded.core.counts(), manifest["quality"], loaded.info, strict=True
    )
    places: list[dict[str, Any]] = [
        dict(zip(("name", "keypoints", "views", "quality", "info"), row, strict=True))
        for row in columns
    ]
    settings, version = manifest["settings"], manifest["format"]
    twins = [[loaded.places[i] for i in pair] for pair in loaded.core.twins()]
    if as_json:
        parts, size = loaded.part_sizes(), len(loaded.data)
        say_json(
            {
                "format": version,
                "bytes": size,
                "parts": parts,
                "settings": settings,
                "places": places,
                "twins": twins,
                "taught": learned,
            }
        )
        return
    say(f"{model}: format {version}, {counted(len(places), 'place')}")
    say()
    rows = (
        (p["name"], p["info"].get("title", ""), p["keypoints"], p["views"], p["quality"])
        for p in places
    )
    say_table(("Place", "Title", "Keypoints", "Views", "Quality"), rows, text_columns=2)
    for first, second in twins:
        say(f"Twins, which cannot be told apart: {first} and {second}")
    if learned:
        say()
        say(f"{recognizer.taught_path}: {counted(len(learned), 'taught place')}")
        say()
        own = ((p["name"], p["info"].get("title", ""), p["photos"]) for p in learned)
        say_table(("Place", "Title", "Photos"), own, text_columns=2)
    say()
    sizes = [*loaded.part_sizes().items(), ("total", len(loaded.data))]
    say_table(("Part", "Size"), ((part, kilobytes(count)) for part, count in sizes))
    say()
    plain_settings = ((name, value) for name, value in settings.items() if type(value) is not list)
    say_table(("Setting", "Value"), plain_settings)


def _inspect_map(path: Path, as_json: bool) -> None:
    site, size = Map(path), path.stat().st_size
    if as_json:
        say_json({"bytes": size, "keyframes": site.keyframes, "names": site.names})
        return
    say(f"{path}: a map of {counted(len(site.keyframes), 'keyframe')}, in {kilobytes(size)}")
    if site.names:
        say()
        say_table(("Place", "Keyframe"), ((name, number) for number, name in site.names.items()))
