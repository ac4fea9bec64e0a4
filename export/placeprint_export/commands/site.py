"""`placeprint site`"""

import shlex
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
)
from placeprint.terminal import say


@click.command()
@click.argument("model", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FOLDER", help="The folder to write."
)
@click.option("--title", metavar="TEXT", help="The site's name. [default: the model's file name]")
def site(model: Path, output: Path, title: str | None) -> None:
    """Write a static site that recognizes the model's places through a phone's camera."""
    from placeprint_export.site import write_site

    size = write_site(model, output, title)
    say(f"Wrote {output} ({size / 1e6:.1f} MB). To try it on this computer, run")
    say(f"  python3 -m http.server 8000 --bind 127.0.0.1 --directory {shlex.quote(str(output))}")
    say("and open http://localhost:8000/. For a phone, put the folder on any HTTPS host.")
