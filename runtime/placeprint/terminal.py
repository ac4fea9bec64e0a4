"""Writing to the terminal. Users' text is never read as markup, nor as a control code."""

import json
import os
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.progress import Progress


def plain(text: object) -> str:
    """Text that stays on its line and moves no cursor."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        else character
        for character in str(text)
    )


def shell_word(text: object) -> str:
    """As it must be typed in this system's shell. Windows's Command Prompt has no single quotes."""
    word = str(text)
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'


def say(text: str = "") -> None:
    print(plain(text), flush=True)


def warn(text: object) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def say_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1
) -> None:
    """The first `text_columns` are set left, and the figures after them right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(headings))
    for column, heading in enumerate(headings):
        table.add_column(
            heading, justify="left" if column < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def progress_bars(animated: bool = True) -> "Progress":
    """Bars on standard error. In a log, each is written once, when the work is done."""
    from rich.console import Console
    from rich.progress import Progress

    return Progress(
        console=Console(stderr=True),
        redirect_stdout=False,
        auto_refresh=animated,
        refresh_per_second=4,
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def kilobytes(size: float) -> str:
    return f"{size / 1000:,.1f} kB"
