"""`placeprint reproduce`"""

from pathlib import Path
from typing import Any

import click

from placeprint.commands.options import (
    PATH,
    json_option,
)
from placeprint.terminal import progress_bars, say, say_json, say_table


@click.command()
@click.argument("photo_set", metavar="SET", type=PATH)
@click.option(
    "-o",
    "--output",
    "figures",
    type=PATH,
    default="figures",
    show_default=True,
    metavar="FOLDER",
    help="Where the figures go.",
)
@json_option
def reproduce(photo_set: Path, figures: Path, as_json: bool) -> None:
    """Measure both papers' methods, as written, beside the default.

    SET is a folder with train/ and test/.
    """
    from placeprint_bench.papers.reproduction import reproduce_set
    from placeprint_trainer.parallel import Workers

    with progress_bars() as progress:
        rows, paths, errors = reproduce_set(photo_set, figures, Workers(progress))
    if as_json:
        say_json({"rows": rows, "figures": [str(path) for path in paths], "errors": errors})
    else:
        _say_tables(rows)
        say(
            "Times are for one photo on one thread, without SIFT. Figures: "
            f"{', '.join(map(str, paths))}"
        )
    if errors:
        raise SystemExit(1)


def _say_tables(rows: list[dict[str, Any]]) -> None:
    for table in dict.fromkeys(row["table"] for row in rows):
        own = [row for row in rows if row["table"] == table]
        cells = [[row["method"], f"{row['accuracy']:.1%}", f"{row['ms']:.1f}"] for row in own]
        headings = [table, "Accuracy", "ms"]
        if "total_ms" in own[0]:
            headings += ["In the top 10%", "ms with SIFT"]
            for line, row in zip(cells, own, strict=True):
                line += [f"{row['shortlist_recall']:.1%}", f"{row['total_ms']:.1f}"]
        say_table(headings, cells)
        say()
