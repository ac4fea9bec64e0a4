"""The address in a spreadsheet's HYPERLINK() formula, whose cell shows only its words."""

import re
from collections.abc import Sequence

_START = re.compile(r"=\s*HYPERLINK\s*\(", re.IGNORECASE)
_TERM = re.compile(r'\s*(?:"((?:[^"]|"")*+)"|\$?([A-Z]{1,3})\$?([1-9]\d{0,6}))\s*([&,;)])')


def is_hyperlink(formula: str) -> bool:
    return formula.startswith("=") and "HYPERLINK(" in formula.upper()


def address_of(formula: str, grid: Sequence[Sequence[str]]) -> str | None:
    """None unless the address is texts in quotes and cells of this sheet, joined by &."""
    from openpyxl.utils import column_index_from_string

    address, term = "", _START.match(formula)
    while term and (term := _TERM.match(formula, term.end())):
        text, column, row, then = term.groups()
        if text is None:
            cells = grid[int(row) - 1] if int(row) <= len(grid) else ()
            address += "".join(cells[column_index_from_string(column) - 1 :][:1])
        else:
            address += text.replace('""', '"')
        if then != "&":
            return address.strip()
    return None
