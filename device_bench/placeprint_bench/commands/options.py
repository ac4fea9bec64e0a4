"""Arguments and options that the measuring commands share."""

from pathlib import Path
from typing import Annotated

import typer

from placeprint.errors import OptionError

LabelledPhotos = Annotated[
    Path,
    typer.Argument(
        metavar="PHOTOS", readable=False, help="New photos, in one folder for each place."
    ),
]
Unknown = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", readable=False, help="Photos of other things, which should get no name."
    ),
]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write one self-contained page.")
]


def check_report_path(path: Path) -> None:
    """Before the work starts, and so that a slip cannot put a page over a model or a photo."""
    if path.exists() and (path.is_dir() or path.suffix.lower() not in (".html", ".htm")):
        raise OptionError(
            f"{path}: exists and is not a page. Give --report a name that ends in .html."
        )
