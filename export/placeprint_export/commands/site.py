"""`placeprint site`"""

import contextlib
import sys
import tempfile
from pathlib import Path

import click

from placeprint.commands.options import PATH
from placeprint_export.commands.publishing import (
    port_option,
    preview,
    say_how_to_preview,
    say_published,
)


@click.command()
@click.argument("model", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, metavar="FOLDER", help="The folder to write.")
@click.option(
    "--content",
    type=PATH,
    metavar="PHOTOS",
    help="Take texts, media and guide.toml from this photo folder. [default: the model's texts]",
)
@click.option(
    "--title", metavar="TEXT", help="The guide's name. [default: guide.toml's, or the model's]"
)
@click.option(
    "--serve",
    is_flag=True,
    help="Preview it on this computer. Without MODEL, FOLDER is shown as it is. "
    "Without FOLDER, nothing is kept.",
)
@port_option
def site(
    model: Path | None,
    output: Path | None,
    content: Path | None,
    title: str | None,
    serve: bool,
    port: int,
) -> None:
    """Write a visitor guide: a static site that names the model's places through a camera."""
    if not (model and output) and not (serve and (model or output)):
        raise click.UsageError("Give MODEL and -o FOLDER, or one of them with --serve.")
    if not model and (content or title):
        raise click.UsageError("--content and --title need MODEL.")
    with contextlib.ExitStack() as stack:
        folder = output or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        whole = _write(model, folder, title, content) if model else True
        if serve:
            preview(folder, port)
        else:
            say_how_to_preview(folder, port)
    sys.exit(0 if whole else 1)


def _write(model: Path, folder: Path, title: str | None, content: Path | None) -> bool:
    """Returns whether all of the content could be used."""
    from placeprint_export.site import write_site

    published = write_site(model, folder, title, content)
    say_published(published, folder)
    return not published.remarks.faults
