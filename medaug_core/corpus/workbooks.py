"""Excel workbooks."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from medaug_core.corpus import grids, limits
from medaug_core.corpus.cells import Contents, Row, as_text, listed, plain
from medaug_core.corpus.formats import Layout, Sink
from medaug_core.corpus.unpacking import BLOCK_BYTES, load_bytes
from medaug_core.errors import InputError

_CELL_CHARACTERS = 32_767
_ROWS = 1_048_576
_ELEMENTS_A_CELL = 3
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F]|FFF[EF])_")
_EXACT_BELOW = 10**15
"""Excel keeps 15 digits of a number."""
_DATE_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def read(path: Path, names: Collection[str], sheet: str | None) -> Contents:
    return grids.contents(path, grid(path, names, sheet), names, "row")


def grid(path: Path, names: Collection[str], sheet: str | None) -> grids.Grid:
    from openpyxl import load_workbook

    file = load_bytes(path)
    try:
        _check_archive(path, file)
        # It warns of every feature that it would not save, and may quote a cell.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            lines = list(_lines(path, _choose_sheet(path, book.worksheets, sheet)))
    except (InputError, MemoryError):
        raise
    except Exception:  # openpyxl has no error class of its own for a bad file
        raise InputError(f"{path} is damaged, has a password, or is not an xlsx workbook.") from None
    width = max((len(cells) for _, cells in lines), default=0)
    _check_cells(path, width * len(lines))
    return partial(iter, [(number, cells + [None] * (width - len(cells))) for number, cells in lines])


def _check_archive(path: Path, file: IO[bytes]) -> None:
    """openpyxl would take minutes to reach a limit, and holds a whole row and all shared texts."""
    with zipfile.ZipFile(file) as archive:
        limits.check_loaded(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            # A smaller part has too few bytes for that many elements, and need not be unpacked twice.
            if member.file_size > _ELEMENTS_A_CELL * limits.SHEET_CELLS and member.filename.endswith(".xml"):
                with archive.open(member) as part:
                    blocks = iter(partial(part.read, BLOCK_BYTES), b"")
                    elements = sum(block.count(b"<") - block.count(b"</") for block in blocks)
                _check_cells(path, elements // _ELEMENTS_A_CELL)


def _choose_sheet(path: Path, sheets: list[Any], wanted: str | None) -> Any:
    if wanted is not None:
        for sheet in sheets:
            if sheet.title.strip().lower() == wanted.strip().lower():
                return sheet
        raise InputError(f"{path} has no sheet {wanted!r}. It has {listed(sheet.title for sheet in sheets)}.")
    used = [sheet for sheet in sheets if sheet.sheet_state == "visible" and any(_lines(path, sheet))]
    if len(used) > 1:
        titles = listed(sheet.title for sheet in used)
        raise InputError(f"{path} has several sheets: {titles}. Choose one with --sheet.")
    if not used:
        raise InputError(f"{path} is empty.")
    return used[0]


def _lines(path: Path, sheet: Any) -> Iterator[grids.Line]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
    count = size = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        count += len(row) or 1
        _check_cells(path, count)
        cells = [None if cell.value is None else _value(cell) for cell in row]
        # Any number of cells can share one stored text.
        size += sum(len(cell) for cell in cells if isinstance(cell, str))
        limits.check_loaded(path, size)
        while cells and cells[-1] is None:
            cells.pop()
        if grids.filled(cells):
            yield number, cells


def _check_cells(path: Path, count: int) -> None:
    if count > limits.SHEET_CELLS:
        raise InputError(
            f"{path} spans over {limits.SHEET_CELLS:,} cells, which is the limit. Save it as CSV."
        )


def _value(cell: Any) -> Any:
    """The cell as Excel shows it, where that matters: 007 under the format 000, and a date without a time."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
    if type(value) is int and len(digits := cell.number_format) > 1 and not digits.strip("0"):
        return str(value).zfill(len(digits))
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format.lower():
        return value.date()
    return value


@contextmanager
def write(file: IO[bytes], layout: Layout) -> Iterator[Sink]:
    import xlsxwriter

    # Its other modes keep the text in temporary files.
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
    sheet = _Sheet(book, layout)
    sheet.write([{name: name for name in sheet.columns}])
    yield sheet.write
    book.close()
    file.write(packed.getbuffer())


class _Sheet:
    def __init__(self, book: Any, layout: Layout) -> None:
        self.path = layout.path
        self.columns = layout.columns()
        limits.check_width(self.path, len(self.columns))
        self.sheet = book.add_worksheet()
        self.formats = {kind: book.add_format({"num_format": code}) for kind, code in _DATE_FORMATS.items()}
        self.row = 0

    def write(self, rows: Sequence[Row]) -> None:
        if self.row + len(rows) > _ROWS:
            raise InputError(f"{self.path} would pass xlsx's limit of {_ROWS:,} rows. Write CSV or Parquet.")
        for row in rows:
            for column, name in enumerate(self.columns):
                self._write_cell(column, plain(row.get(name)))
            self.row += 1

    def _write_cell(self, column: int, cell: Any) -> None:
        if isinstance(cell, bool):
            self.sheet.write_boolean(self.row, column, cell)
        elif (number := _as_number(cell)) is not None:
            self.sheet.write_number(self.row, column, _AllDigits(number))
        elif _is_excel_date(cell):
            self.sheet.write_datetime(self.row, column, cell, self.formats[type(cell)])
        elif text := as_text(cell):
            self._write_text(column, text)

    def _write_text(self, column: int, text: str) -> None:
        # Excel counts a character beyond U+FFFF as two.
        if 2 * len(text) > _CELL_CHARACTERS and len(text.encode("utf-16-le")) > 2 * _CELL_CHARACTERS:
            raise InputError(
                f"Row {self.row + 1} of {self.path} would have more in {self.columns[column]!r} than the "
                f"{_CELL_CHARACTERS:,} characters that an xlsx cell holds. Write CSV, JSONL or Parquet."
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and write it unescaped.
            self.sheet.write_rich_string(self.row, column, text[:1], text[1:2], text[2:])
        else:
            self.sheet.write_string(self.row, column, text)


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and some floats need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).upper().removesuffix(".0")


def _as_number(cell: Any) -> float | None:
    """The cell's number, if Excel would keep its digits."""
    if isinstance(cell, msgspec.Raw):
        text = as_text(cell)
        return float(text) if text[0] in "-0123456789" and repr(float(text)) == text else None
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    return cell if isinstance(cell, int) and abs(cell) < _EXACT_BELOW else None


def _is_excel_date(cell: Any) -> bool:
    """Excel has no time zones, and no sound dates until after 1900."""
    return (
        type(cell) in _DATE_FORMATS
        and not getattr(cell, "tzinfo", None)
        and getattr(cell, "year", 2000) > 1900
    )
