"""`placeprint site`"""

import contextlib
import shlex
import sys
import tempfile
from pathlib import Path

import click

from placeprint.commands.options import PATH
from placeprint.errors import WriteError
from placeprint.terminal import counted, say, warn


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
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The preview's port, or 0 for any. [default: 8000]",
)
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
            _serve(folder, port)
        else:
            say(f"To try it at http://localhost:{port}/, run")
            say(f"  placeprint site --serve -o {shlex.quote(str(folder))}")
            say("For phones, put the folder on any HTTPS host.")
    sys.exit(0 if whole else 1)


def _write(model: Path, folder: Path, title: str | None, content: Path | None) -> bool:
    """Returns whether all of the content could be used."""
    from placeprint_export.site import write_site

    published = write_site(model, folder, title, content)
    for remark in published.remarks.notes + published.remarks.faults:
        warn(remark)
    say(f"Wrote {folder}: {counted(published.places, 'place')}, {published.size / 1e6:.1f} MB.")
    if published.address:
        say(f"Its QR codes, in qr.html, lead to {published.address}")
    elif content:
        say("For a sheet of QR codes, give the guide's address in guide.toml.")
    return not published.remarks.faults


def _serve(folder: Path, port: int) -> None:
    from placeprint_export.site.preview import preview_server

    if not (folder / "index.html").is_file():
        raise WriteError(f"{folder}: holds no site. Give MODEL too, to write one.")
    with preview_server(folder.resolve(), port) as server, contextlib.suppress(KeyboardInterrupt):
        address = f"http://localhost:{server.server_port}/"
        say(f"The guide is at {address} and its check page at {address}check.html")
        say("Press Ctrl+C to stop.")
        server.serve_forever()
