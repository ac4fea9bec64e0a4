"""`placeprint train`"""

from pathlib import Path

import click

from placeprint.commands.options import PATH, json_option
from placeprint.terminal import progress_bars, say, say_json, shell_word, warn
from placeprint_trainer.options import Options, Ranking, Selection


@click.command()
@click.argument("photos", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    metavar="RUN",
    help="The run folder. Use it again to keep what has not changed.",
)
@click.option(
    "--seed",
    default=Options.seed,
    show_default=True,
    metavar="N",
    help="The same seed gives the same model.",
)
@click.option(
    "--holdout",
    default=Options.holdout,
    metavar="SHARE",
    help="Keep this share of the files back, such as 0.2, and test on them.",
)
@click.option(
    "--select",
    type=click.Choice([method.value for method in Selection]),
    default=Options.select.value,
    show_default=True,
    help="How each place's keypoints are chosen.",
)
@click.option(
    "--shortlist",
    type=click.Choice([ranking.value for ranking in Ranking]),
    default=Options.shortlist.value,
    show_default=True,
    help="Rank places by signatures and trees together, or by the trees alone.",
)
@click.option(
    "--route",
    is_flag=True,
    help="The places are stops along a path, in the order of their names or by leads_to.",
)
@click.option(
    "--gps",
    is_flag=True,
    help="Take locations from the photos. The model then tells where they were taken.",
)
@click.option(
    "--taught",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Take in a device's MODEL.own. Repeat it for more.",
)
@click.option(
    "--fresh",
    is_flag=True,
    help="Fit everything anew, even if few places have changed since the last training.",
)
@json_option
def train(
    photos: Path,
    output: Path,
    seed: int,
    holdout: float,
    select: str,
    shortlist: str,
    route: bool,
    gps: bool,
    taught: tuple[Path, ...],
    fresh: bool,
    as_json: bool,
) -> None:
    """Learn the places in a folder of photos.

    PHOTOS holds one folder of photos for each place, or one picture for each. With --route it may
    be one video of the walk.
    """
    options = Options(
        seed, holdout, Selection(select), Ranking(shortlist), gps, taught, route, fresh
    )
    from placeprint_trainer import training
    from placeprint_trainer.parallel import Workers

    with progress_bars() as progress:
        report = training.train(photos, output, options, Workers(progress), warn)
    if as_json:
        say_json(report.to_dict())
    else:
        for line in report.lines():
            say(line)
        say(f"Next: placeprint export {shell_word(output)} -o my.places")
    if report.skipped:
        raise SystemExit(1)
