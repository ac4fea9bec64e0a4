"""Arguments and options that the measuring commands share."""

from pathlib import Path

import click

from placeprint.commands.options import PATH
from placeprint.errors import OptionError

unknown_option = click.option(
    "--unknown",
    type=PATH,
    metavar="FOLDER",
    help="Photos of other things, which should get no name.",
)
report_option = click.option(
    "--report", type=PATH, metavar="FILE.html", help="Also write one self-contained page."
)


def check_report_path(path: Path) -> None:
    """Before the work starts, and so that a slip cannot put a page over a model or a photo."""
    if path.exists() and (path.is_dir() or path.suffix.lower() not in (".html", ".htm")):
        raise OptionError(
            f"{path}: exists and is not a page. Give --report a name that ends in .html."
        )
