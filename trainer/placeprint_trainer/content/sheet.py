"""places.csv and places.xlsx, as rows under their header."""

import csv
import datetime
import functools
import io
import warnings
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from placeprint.errors import ContentError, cause
from placeprint_trainer.content.fields import dashed, field_of, text_of
from placeprint_trainer.content.hyperlinks import address_of, is_hyperlink, is_web_address
from placeprint_trainer.content.labels import usual_key

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.worksheet.worksheet import Worksheet

MAX_BYTES = 50_000_000
"""For a workbook, once unpacked."""
MAX_CELLS = 5_000_000
_HEADER_ROWS = 50  # searched for the header

Grid = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Row:
    where: str
    """The file and the row's number, for messages."""
    place: str
    cells: list[tuple[str, str]]
    """Each heading with its text."""


class NoHeaderError(ContentError):
    """The file has no column of places, so it may be about something else."""


def read_rows(path: Path) -> list[Row]:
    """Of a workbook, every visible sheet that has the header is read."""
    _check_size(path, path.stat().st_size)
    return _rows_in(path, path.read_bytes())


@functools.lru_cache(maxsize=1)
def _rows_in(path: Path, content: bytes) -> list[Row]:
    """One command asks several times, and `content` tells whether the answer still holds."""
    grids = _csv_grid(path) if path.suffix.lower() == ".csv" else _workbook_grids(path)
    headed = {where: grid for where, grid in grids.items() if _header(grid) is not None}
    if not headed:
        raise NoHeaderError(
            f'{path}: has no column headed "place". Add one, with the name of each place\'s folder.'
        )
    return [row for where, grid in headed.items() for row in _rows(where, grid)]


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ContentError(
            f"{path}: holds over {MAX_BYTES // 10**6} MB. Remove its pictures and unused sheets."
        )


def _header(grid: Grid) -> int | None:
    """The row with "place" and a known heading. A title above it may well be "Place" too."""
    for number, row in enumerate(grid[:_HEADER_ROWS]):
        if "place" in map(dashed, row) and any(field_of(cell) or usual_key(cell) for cell in row):
            return number
    return None


def _rows(where: str, grid: Grid) -> list[Row]:
    top = _header(grid) or 0
    headings = [text_of(cell) for cell in grid[top]]
    key, *others = [column for column, heading in enumerate(headings) if dashed(heading) == "place"]
    if others:
        raise ContentError(f'{where}: has two columns headed "place". Remove one of them.')
    rows, links = [], _link_columns(headings)
    for number, row in enumerate(grid[top + 1 :], top + 2):
        texts = [text_of(cell) for cell in row]
        for column in links:
            if column < len(texts) and is_hyperlink(texts[column]):
                address = address_of(texts[column], grid)
                if address == "" or (address and is_web_address(address)):
                    texts[column] = address
        if any(texts[len(headings) :]):
            raise ContentError(
                f"{where}, row {number}: has more cells than the header. "
                "Put quotes round a text that holds the separator."
            )
        if any(texts) and texts != headings:
            cells = list(zip(headings, texts + [""] * len(headings), strict=False))
            rows.append(Row(f"{where}, row {number}", cells.pop(key)[1], cells))
    return rows


def _link_columns(headings: Sequence[str]) -> set[int]:
    fields = enumerate(map(field_of, headings))
    return {column for column, field in fields if field and field.name == "link"}


def _csv_grid(path: Path) -> dict[str, Grid]:
    """Split by the separator that gives a header."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ContentError(
            f'{path}: is not UTF-8 text. Save it again as "CSV UTF-8", or as places.xlsx.'
        ) from error
    for separator in ",;\t|":
        grid: list[list[str]] = []
        rows = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            for _ in range(_HEADER_ROWS):
                try:
                    grid.append(next(rows, []))
                except csv.Error:  # a title in quotes, or the wrong separator
                    grid.append([])
                if _header(grid[-1:]) is not None:
                    grid.extend(rows)
                    return {str(path): grid}
        except csv.Error as error:
            raise ContentError(
                f"{path}, row {len(grid) + 1}: cannot be read ({cause(error)}). "
                "Check its quotes, or save the file again from a spreadsheet program."
            ) from error
    return {}


def _workbook(path: Path, data_only: bool) -> "Workbook":
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
            return openpyxl.load_workbook(path, data_only=data_only)
    except ContentError:
        raise
    except Exception as error:  # zip, XML and openpyxl each have their own ways of failing
        raise ContentError(
            f"{path}: cannot be read ({cause(error)}). "
            "Save it again as an Excel workbook, without a password."
        ) from error


def _workbook_grids(path: Path) -> dict[str, Grid]:
    """A workbook gives either its values or its formulas, so one with links is read twice."""
    book, formulas = _workbook(path, True), functools.cache(lambda: _workbook(path, False))
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    named = {f"{path}, sheet {s.title}" if len(sheets) > 1 else str(path): s for s in sheets}
    return {where: _sheet_grid(where, sheet, formulas) for where, sheet in named.items()}


def _sheet_grid(where: str, sheet: "Worksheet", formulas: Callable[[], "Workbook"]) -> Grid:
    """What the cells show, except that a link gives its address or its formula."""
    from openpyxl.utils.escape import unescape

    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise ContentError(
            f"{where}: spans over {MAX_CELLS:,} cells. Delete its empty rows and columns."
        )
    grid = []
    links: set[int] = set()
    for row in sheet.iter_rows():
        texts = []
        for column, cell in enumerate(row):
            value: object = cell.value
            typed = str(formulas()[sheet.title][cell.coordinate].value) if column in links else ""
            # A formula that is too much for us may show its address, if it has no words of its own.
            if is_hyperlink(typed) and not (address_of(typed, ()) is None and "://" in str(value)):
                value = typed
            elif column in links and cell.hyperlink and is_web_address(cell.hyperlink.target or ""):
                fragment = f"#{cell.hyperlink.location}" if cell.hyperlink.location else ""
                value = f"{cell.hyperlink.target}{fragment}"
            elif isinstance(value, datetime.datetime) and value.time() == datetime.time():
                value = value.date()
            texts.append(unescape(text_of(value)))
        if not links and _header([texts]) is not None:
            links = _link_columns(texts)
        grid.append(texts)
    top = _header(grid) or 0
    for merged in sheet.merged_cells.ranges:  # such as one room beside all its places
        if merged.min_row - 1 > top:
            for below in grid[merged.min_row : merged.max_row]:
                below[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return grid
