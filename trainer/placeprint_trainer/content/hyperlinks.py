"""The address in a spreadsheet's HYPERLINK() formula, whose cell shows only its words."""

import re
from collections.abc import Sequence

_START = re.compile(r"=\s*HYPERLINK\s*\(", re.IGNORECASE)
_TERM = re.compile(r'\s*(?:"((?:[^"]|"")*+)"|\$?([A-Z]{1,3})\$?([1-9]\d{0,6}))\s*([&,;)])')


def is_hyperlink(formula: str) -> bool:
    return formula.startswith("=") and "HYPERLINK(" in formula.upper()


def is_web_address(address: str) -> bool:
    """Any other, such as a file's path, may be private: the cell does not show it."""
    return address.lower().startswith(("https://", "http://", "www.", "mailto:", "tel:"))


def address_of(formula: str, grid: Sequence[Sequence[str]]) -> str | None:
    """None unless the address is texts in quotes and cells of this sheet, joined by &.

    Empty if one of those cells is, as in a formula that was filled down.
    """
    from openpyxl.utils import column_index_from_string

    address, whole, term = "", True, _START.match(formula)
    while term and (term := _TERM.match(formula, term.end())):
        text, column, row, then = term.groups()
        if text is None:
            cells = grid[int(row) - 1] if int(row) <= len(grid) else ()
            cell = "".join(cells[column_index_from_string(column) - 1 :][:1])
            address, whole = address + cell, whole and bool(cell.strip())
        else:
            address += text.replace('""', '"')
        if then != "&":
            return address.strip() if whole else ""
    return None
