"""`placeprint reproduce`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from placeprint.commands.options import Json
from placeprint.terminal import progress_bars, say, say_json, say_table


def reproduce(
    photo_set: Annotated[
        Path, typer.Argument(metavar="SET", readable=False, help="A folder with train/ and test/.")
    ],
    figures: Annotated[
        Path, typer.Option("-o", "--output", metavar="FOLDER", help="Where the figures go.")
    ] = Path("figures"),
    as_json: Json = False,
) -> None:
    """Measure both papers' methods, as written, beside the default."""
    from placeprint_bench.papers.reproduction import reproduce_set
    from placeprint_trainer.parallel import Workers

    with progress_bars() as progress:
        rows, paths, errors = reproduce_set(photo_set, figures, Workers(progress))
    if as_json:
        say_json({"rows": rows, "figures": [str(path) for path in paths], "errors": errors})
    else:
        _say_tables(rows)
        say(
            f"Times are for one photo on one thread, without SIFT. Figures: {', '.join(map(str, paths))}"
        )
    if errors:
        raise typer.Exit(1)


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
