"""`placeprint export`"""

import re
from decimal import Decimal
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
)
from placeprint.errors import OptionError
from placeprint.terminal import counted, kilobytes, say, warn

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


@click.command()
@click.argument("run", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="MODEL", help="The file to write."
)
@click.option(
    "--max-size",
    metavar="SIZE",
    help="Fit the model to this, such as 300kB. [default: 20 to 120 kB a place]",
)
@click.option(
    "--budget-ms",
    type=float,
    metavar="MS",
    help="The deadline for a frame that the model stores. [default: 100]",
)
def export(run: Path, output: Path, max_size: str | None, budget_ms: float | None) -> None:
    """Turn a run folder into one model file."""
    limit = None if max_size is None else parse_size(max_size)
    from placeprint_export.exporting import export_model

    model = export_model(run, output, limit, budget_ms, warn)
    say(
        f"Wrote {output}: {counted(len(model.places), 'place')}, {kilobytes(len(model.data))}. "
        "The runtime's scores match the trainer's."
    )


def parse_size(text: str) -> int:
    """Bytes. A kB is 1,000 of them and a KiB 1,024."""
    match = re.fullmatch(r"(\d{1,15}(?:\.\d*)?|\.\d+)\s*([kmg]i?|)b?", text.strip().lower())
    if match is None:
        raise OptionError(
            f'The size "{text}" is not understood. Write it like 300kB, 1.5MB or 300000.'
        )
    return int(Decimal(match[1]) * _UNITS[match[2]])
