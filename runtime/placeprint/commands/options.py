"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(readable=False, path_type=Path)
"""Unchecked, so that the code that uses a path can say what is wrong with it."""

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
min_confidence_option = click.option(
    "--min-confidence",
    type=float,
    metavar="C",
    help="Name a place only from this confidence, 0 to 1. [default: 0.9]",
)
file_budget_option = click.option(
    "--budget-ms",
    type=float,
    metavar="MS",
    default=float("inf"),
    help="A deadline for each photo. Without one, answers always repeat.",
)
live_budget_option = click.option(
    "--budget-ms",
    type=float,
    metavar="MS",
    help="A deadline for each frame, or inf. [default: the model's]",
)
focal_option = click.option(
    "--focal",
    type=float,
    metavar="PIXELS",
    help="The camera's focal length, for the pose of a place that has a width.",
)
