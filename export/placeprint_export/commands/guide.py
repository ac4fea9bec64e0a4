"""`placeprint guide`"""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from placeprint.commands.options import PATH
from placeprint.terminal import progress_bars, say
from placeprint_export.commands.publishing import (
    port_option,
    preview,
    say_how_to_preview,
    say_published,
)

if TYPE_CHECKING:
    from placeprint_trainer.parallel import Workers


@click.command()
@click.argument("photos", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FOLDER", help="The site to write."
)
@click.option(
    "--run",
    type=PATH,
    metavar="FOLDER",
    help="Where the training and the owner's page are kept. [default: PHOTOS/placeprint-run]",
)
@click.option("--fresh", is_flag=True, help="Train everything anew, even if little has changed.")
@click.option("--serve", is_flag=True, help="Preview the guide on this computer.")
@port_option
def guide(
    photos: Path, output: Path, run: Path | None, fresh: bool, serve: bool, port: int
) -> None:
    """Make a visitor guide from a folder of photos and texts, or bring it up to date.

    It trains what has changed, writes the site, and tells which places need better photos.
    """
    from placeprint_export.guide.building import build_guide
    from placeprint_export.guide.verdicts import summary_of

    built = build_guide(photos, output, run, with_progress, fresh)
    for line in built.changes:
        say(line)
    say_published(built.published, output)
    if not serve:
        say_how_to_preview(output, port)
    say()
    say(summary_of(built.verdicts))
    say(f"Your own page, with each place and what to do: {built.owner_page.resolve().as_uri()}")
    if serve:
        preview(output, port)
    sys.exit(1 if built.published.remarks.faults else 0)


@contextlib.contextmanager
def with_progress() -> Iterator["Workers"]:
    from placeprint_trainer.parallel import Workers

    with progress_bars() as progress:
        yield Workers(progress)
