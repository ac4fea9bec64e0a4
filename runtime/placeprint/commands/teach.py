"""`placeprint teach` and `placeprint forget`"""

from collections.abc import Iterator
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
    json_option,
    model_or_stock,
    new_taught_option,
    taught_option,
)
from placeprint.pictures.folders import photos_in
from placeprint.recognizer import Recognizer
from placeprint.result import Learned
from placeprint.tables import read_table
from placeprint.terminal import counted, say, say_json


@click.command()
@click.argument("model", type=PATH)
@click.argument("name")
@click.argument("photos", metavar="PHOTO...", type=PATH, nargs=-1, required=True)
@click.option("--info", type=PATH, metavar="FILE", help="A place.toml: its title, location, ...")
@new_taught_option
@json_option
def teach(
    model: Path,
    name: str,
    photos: tuple[Path, ...],
    info: Path | None,
    taught: Path | None,
    as_json: bool,
) -> None:
    """Learn a place from photos, here and with no training.

    A known NAME gains views. The model's own file is never changed.
    To start with no model, give a file that ends in .own as MODEL, here and to other commands.
    """
    recognizer = Recognizer(**model_or_stock(model, taught, new=True))
    files = [file for path in photos for file in (photos_in(path) if path.is_dir() else [path])]
    learned = recognizer.teach(name, files, read_table(info) if info else None)
    if as_json:
        say_json(learned.to_dict())
        return
    in_all = f" ({learned.photos} in all)" if learned.photos > len(files) else ""
    say(
        f"Learned {learned.place} from {counted(len(files), 'photo')}{in_all}, "
        f"and saved it in {recognizer.taught_path}."
    )
    for line in _advice(learned):
        say(line)


@click.command()
@click.argument("model", type=PATH)
@click.argument("name")
@taught_option
def forget(model: Path, name: str, taught: Path | None) -> None:
    """Drop all that was taught under a name."""
    recognizer = Recognizer(**model_or_stock(model, taught))
    recognizer.forget(name)
    trained = recognizer.model.number_of(name) is not None
    say(
        f"Forgot the taught views of {name}. The model's own stay."
        if trained
        else f"Forgot {name}."
    )


def _advice(learned: Learned) -> Iterator[str]:
    if learned.plain:
        yield (
            "It has too little texture. Teach it again closer, sharp and well lit, with detail "
            "such as lettering or ornament in view."
        )
    for other in learned.alike:
        if other in learned.twins:
            yield (
                f"It cannot be told from {other}, so neither is named unless --only or --near "
                "leaves one out. If they are one place, forget it and teach under that name."
            )
        else:
            yield f"It looks like {other}. If they are two places, teach what tells them apart."
