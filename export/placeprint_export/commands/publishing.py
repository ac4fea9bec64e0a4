"""What `site` and `guide` share: telling what was written, and the preview."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from placeprint.errors import WriteError
from placeprint.terminal import counted, say, shell_word, warn

if TYPE_CHECKING:
    from placeprint_export.site import Published

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The preview's port, or 0 for any. [default: 8000]",
)


def say_published(published: "Published", folder: Path) -> None:
    from placeprint_export.site.remarks import quoted

    for remark in published.remarks.notes + published.remarks.faults:
        warn(remark)
    cards = published.catalogue.cards
    off = sum(not card.on_display for card in cards)
    places = counted(len(cards) - off, "place") + (f" and {off:,} off display" if off else "")
    say(f"Wrote {folder}: {places}, {published.size / 1e6:.1f} MB.")
    if published.catalogue.labelled:
        say(f"Its labels show {quoted(published.catalogue.labelled)}.")
    if published.address:
        say(f"Its QR codes, in qr.html, lead to {published.address}")
    elif not published.content["fromModel"]:
        say("For a sheet of QR codes, give the guide's address in guide.toml.")


def say_how_to_preview(folder: Path, port: int) -> None:
    say(f"To try it at http://localhost:{port}/, run")
    say(f"  placeprint site --serve -o {shell_word(folder)}")
    say("For phones, put the folder on any HTTPS host.")


def preview(folder: Path, port: int) -> None:
    from placeprint_export.site.preview import preview_server

    if not (folder / "index.html").is_file():
        raise WriteError(f"{folder}: holds no site. Give MODEL too, to write one.")
    with preview_server(folder.resolve(), port) as server, contextlib.suppress(KeyboardInterrupt):
        address = f"http://localhost:{server.server_port}/"
        say(f"The guide is at {address} and its check page at {address}check.html")
        say("Press Ctrl+C to stop.")
        server.serve_forever()
