"""Writes tables: a corpus with added columns, or a fresh one."""

import gzip
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from attrs import frozen
from more_itertools import chunked

from medaug_core.corpus import jsonfiles
from medaug_core.corpus.cells import Contents
from medaug_core.corpus.formats import Layout, Sink, module_for
from medaug_core.corpus.output import atomic_file
from medaug_core.corpus.tables import BATCH_ROWS, Batch, Table
from medaug_core.errors import InputError

_GZIP_LEVEL = 1
"""Several times as fast as gzip's default, for a slightly larger file."""


@frozen
class Writer:
    """Writes a table's batches out again with more columns."""

    _table: Table
    _added: Mapping[str, Any]
    _sink: Sink

    def write(
        self,
        batch: Batch,
        added_values: Mapping[str, Sequence[Any]],
        rows: Sequence[int] | None = None,
        texts: Sequence[str | None] | None = None,
    ) -> None:
        """Write `batch.rows[i]` for each `i` in `rows` (by default, each row once).

        `added_values` and `texts` have one item for each row written; a text of None keeps the row's own.
        A structured value may come ready-encoded, as a `msgspec.Raw` of JSON.
        """
        _refuse_overwriting(self._table, self._added, set().union(*batch.rows))
        written = [batch.rows[place].copy() for place in (range(len(batch)) if rows is None else rows)]
        if texts is not None:
            for row, text in zip(written, texts, strict=True):
                if text is not None:
                    row[self._table.text_column] = text
        for name in self._added:
            for row, value in zip(written, added_values[name], strict=True):
                row[name] = value
        self._sink(written)


@contextmanager
def extend_table(table: Table, path: Path | str, added: Mapping[str, Any]) -> Iterator[Writer]:
    """Write `table` to `path`, or as JSONL to stdout for "-". The file appears only if the block succeeds.

    `added` gives each new column's type, such as `int`, `list[Edit]` or `dict[str, float]`.
    """
    path = Path(path)
    if path.exists() and path.samefile(table.source.path):
        raise InputError(f"The output {path} is the input itself. Name another file.")
    _refuse_overwriting(table, added, table.columns)
    with _open_sink(Layout(path, table.contents, added, table.text_column)) as sink:
        yield Writer(table, added, sink)


def write_table(
    path: Path | str, columns: Sequence[str], rows: Iterable[Sequence[Any] | Mapping[str, Any]]
) -> None:
    """Write a fresh table atomically. A row is a mapping, or its cells in the order of `columns`."""
    cells = (map(row.get, columns) if isinstance(row, Mapping) else row for row in rows)
    records = [dict(zip(columns, row, strict=True)) for row in cells]
    with _open_sink(Layout(Path(path), Contents(list(columns), lambda: enumerate(records)), {})) as sink:
        for batch in chunked(records, BATCH_ROWS):
            sink(batch)


def _refuse_overwriting(table: Table, added: Mapping[str, Any], columns: Iterable[str]) -> None:
    for name in columns:
        if name in added:
            raise InputError(
                f"{table.source.path} already has a column {name!r}, which this command would overwrite. "
                "Rename that column, or start from the original file."
            )


@contextmanager
def _open_sink(layout: Layout) -> Iterator[Sink]:
    with ExitStack() as stack:
        file: IO[bytes]
        if str(layout.path) == "-":
            write, file = jsonfiles.write, sys.stdout.buffer
            stack.callback(file.flush)
        else:
            write = module_for(layout.path).write
            file = stack.enter_context(atomic_file(layout.path))
        if layout.path.suffix.lower() == ".gz":
            # With no name or time in its header, the same rows give the same bytes.
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)))
        yield stack.enter_context(write(file, layout))
