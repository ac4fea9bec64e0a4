"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelArgument = Annotated[
    Path, typer.Argument(metavar="MODEL", help="A file made by `export`.", readable=False)
]
Json = Annotated[
    bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")
]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        metavar="C", help="Name a place only from this confidence, 0 to 1. [default: 0.9]"
    ),
]
FileBudget = Annotated[
    float | None,
    typer.Option(
        metavar="MS", help="A deadline for each photo. Without one, answers always repeat."
    ),
]
LiveBudget = Annotated[
    float | None,
    typer.Option(metavar="MS", help="A deadline for each frame, or inf. [default: the model's]"),
]
