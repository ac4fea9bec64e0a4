"""`placeprint train`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from placeprint.terminal import progress_bars, say, warn
from placeprint_trainer.options import Options, Ranking, Selection


def train(
    photos: Annotated[
        Path,
        typer.Argument(
            metavar="PHOTOS",
            readable=False,
            help="One folder of photos for each place, or one picture for each.",
        ),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "-o",
            "--output",
            metavar="RUN",
            readable=False,
            help="The run folder. Use it again to skip unchanged photos.",
        ),
    ],
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed gives the same model.")
    ] = Options.seed,
    holdout: Annotated[
        float,
        typer.Option(metavar="SHARE", help="Keep this share of the files back, and test on them."),
    ] = Options.holdout,
    select: Annotated[
        Selection, typer.Option(help="How each place's keypoints are chosen.")
    ] = Options.select,
    shortlist: Annotated[
        Ranking,
        typer.Option(help="Rank places by signatures and trees together, or by the trees alone."),
    ] = Options.shortlist,
) -> None:
    """Learn the places in a folder of photos."""
    options = Options(seed, holdout, select, shortlist)
    from placeprint_trainer import training
    from placeprint_trainer.parallel import Workers

    with progress_bars() as progress:
        report = training.train(photos, output, options, Workers(progress), warn)
    for line in report.lines():
        say(line)
    say(f"Next: placeprint export {shlex.quote(str(output))} -o my.places")
    if report.skipped:
        raise typer.Exit(1)
