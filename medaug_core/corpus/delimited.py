"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from medaug_core.corpus import grids, limits
from medaug_core.corpus.cells import Contents, Row, as_text
from medaug_core.corpus.decoding import TextFile, text_file
from medaug_core.corpus.formats import Layout, Sink, ending
from medaug_core.errors import InputError

_TOP_LINES = 100_000
"""Bounds the trial of each separator, which an open quote would take through the whole file."""


def read(path: Path, names: Collection[str], sheet: str | None) -> Contents:
    return grids.contents(path, grid(path, names, sheet), names, "line")


def grid(path: Path, names: Collection[str], sheet: str | None) -> grids.Grid:
    file = text_file(path)
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    separators = ",;\t|" if ending(path) == ".csv" else "\t,;|"
    tops = {separator: _top(file, separator) for separator in separators}
    separator = max(separators, key=lambda separator: _fit(tops[separator], names))
    if separator == "\t":
        return partial(_rows, file, separator, quoted=_is_quoted(file))
    return partial(_rows, file, separator, spaced=_is_spaced(tops[separator], names))


def _rows(
    file: TextFile, separator: str, quoted: bool = True, spaced: bool = False, lines: int | None = None
) -> Iterator[grids.Line]:
    quote, text = '"' if quoted else None, islice(file.lines(), lines)
    reader = csv.reader(text, delimiter=separator, quotechar=quote, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        for cells in reader:
            limits.check_width(file.path, len(cells))
            # A lone "" is how a table of one column holds an empty text.
            if len(cells) == 1 or any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{file.path}, line {line}: a double quote is left open, or text follows the closing one. "
            'Inside a quoted cell, write a quote twice ("").'
        ) from None


def _top(file: TextFile, separator: str) -> list[grids.Line]:
    top: list[grids.Line] = []
    with suppress(InputError):
        top.extend(islice(_rows(file, separator, lines=_TOP_LINES), grids.TOP))
    return top


def _fit(top: list[grids.Line], names: Collection[str]) -> tuple[bool, bool, float]:
    """Whether a separator reveals the header and divides it, and how many of the first rows it cuts alike."""
    widths = Counter(len(cells) for _, cells in top)
    place = grids.find_header(top, names)
    if place is None:
        return False, False, max((count for width, count in widths.items() if width > 1), default=0)
    width = len(top[place][1])
    return True, width > 1, widths[width] / len(top)


def _is_spaced(top: list[grids.Line], names: Collection[str]) -> bool:
    """Whether the header was typed with a space after each separator, which is then no part of a cell."""
    place = grids.find_header(top, names)
    later = top[grids.count_titles(top) if place is None else place][1][1:] if top else []
    return bool(later) and all(cell.startswith(" ") for cell in later)


def _is_quoted(file: TextFile) -> bool:
    """Spreadsheets quote TSV as they do CSV; scripts and databases write quotes as plain characters."""
    if not any('"' in line for line in file.lines()):
        return False
    try:
        if len({len(cells) for _, cells in _rows(file, "\t", quoted=True)}) == 1:
            return True
    except InputError:
        pass
    return len({len(cells) for _, cells in _rows(file, "\t", quoted=False)}) > 1


@contextmanager
def write(file: IO[bytes], layout: Layout) -> Iterator[Sink]:
    separator = "," if ending(layout.path) == ".csv" else "\t"
    columns = layout.columns()

    # csv.writer looks at each character in turn, which takes many times as long on clinical notes.
    def quote(text: str) -> str:
        if '"' in text:
            return '"' + text.replace('"', '""') + '"'
        return f'"{text}"' if separator in text or "\n" in text or "\r" in text else text

    def write_rows(rows: Sequence[Row]) -> None:
        lines = [separator.join([quote(as_text(row.get(name))) for name in columns]) or '""' for row in rows]
        file.write(b"\r\n".join([*map(str.encode, lines), b""]))

    write_rows([{name: name for name in columns}])
    yield write_rows
